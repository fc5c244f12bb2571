test_that("the package and its engine are of one version", {
    status <- engine_status()
    expect_true(status$ready)
    expect_identical(status$engine_version, as.character(utils::packageVersion("genesift")))
    expect_output(print(status), "numpy")
    expect_identical(quietly(coca(planted(), known))$run$format_version, format_version)
})

test_that("the options come from the engine, and each is accepted", {
    options <- engine_options("mcgfinder")
    expect_true(all(c("preset", "network", "smoothing") %in% options$option))
    expect_true(all(nzchar(options$help)))
    expect_output(print(options), "preset = \"default\"")
    defaults <- lapply(structure(options$default, names = options$option), function(code) eval(str2lang(code)))
    fit <- quietly(do.call(mcgfinder, c(list(cohort()$mutations), defaults)))
    expect_identical(fit$genes, quietly(mcgfinder(cohort()$mutations))$genes)
})

test_that("errors are R conditions that name the argument", {
    refused <- function(code, text) expect_error(quietly(code), text, class = "genesift_input_error")
    refused(coca(planted(), known, prest = "paper"), "Did you mean `preset`")
    refused(coca(planted(), known, q_threshold = NA), "`q_threshold` must be a number")
    refused(coca(planted(), known, "paper"), "Name each option")
    refused(mcgfinder(tempfile(fileext = ".maf")), "[.]maf")
    refused(evaluate_ranking("rock", known, known), "no function evaluate.rock.*roc")
})

test_that("the account arrives as messages, and warnings as warnings", {
    said <- capture_messages(suppressWarnings(mcgfinder(cohort()$mutations)))
    expect_match(paste(said, collapse = ""), "120 samples")
    rows <- cohort()$mutations
    rows$study <- ifelse(rows$Tumor_Sample_Barcode == rows$Tumor_Sample_Barcode[1], "tiny", "main")
    expect_warning(suppressMessages(mcgfinder_cohorts(rows, by = "study")), "tiny", class = "genesift_warning")
})

test_that("a handler that leaves a call stops the engine, and leaves no data behind", {
    slow <- function() coca(planted(), known, preset = "paper", solver = "perturbation", n_bootstraps = 1e5)
    stopped <- suppressMessages(tryCatch(slow(), genesift_progress = conditionMessage))
    expect_match(stopped, "[0-9] s[)]")
    expect_length(list.files(tempdir(), "^genesift-call"), 0)
    expect_identical(echo("still here"), "still here")
})

test_that("Ctrl-C interrupts, each time, and the session goes on", {
    skip_on_os("windows")
    r <- start_r(quote({
        values <- matrix(rnorm(6000), 300, dimnames = list(paste0("g", 1:300), NULL))
        call_engine("bridge.echo", 1)
        for (python in list(NULL, NULL, engine_status()$python)) {
            options(genesift.python = python)
            # One Ctrl-C for each call: a second would land outside it, and end the session.
            call <- new.env()
            announce <- function(condition) {
                if (is.null(call$announced)) cat("<running>\n")
                call$announced <- TRUE
            }
            tryCatch(
                withCallingHandlers(
                    coca(values, paste0("g", 1:15), preset = "paper", solver = "perturbation", n_bootstraps = 1e5),
                    genesift_progress = announce
                ),
                interrupt = function(condition) cat("<interrupted>\n")
            )
        }
        cat(call_engine("bridge.echo", "<alive>"), "\n")
    }))
    withr::defer(r$kill())
    said <- character()
    while (r$is_incomplete_output() && r$poll_io(60000)[["output"]] == "ready") {
        lines <- r$read_output_lines()
        if ("<running>" %in% lines) {
            Sys.sleep(0.15)
            r$interrupt()
        }
        said <- c(said, lines)
    }
    expect_identical(sum(said == "<interrupted>"), 3L)
    expect_match(said, "<alive>", all = FALSE)
})

test_that("a process of its own, and a fork, give the same result", {
    expected <- ranked(planted(), known)
    python <- engine_status()$python
    expect_identical(withr::with_options(list(genesift.python = python), ranked(planted(), known)), expected)
    skip_on_os("windows")
    forked <- parallel::mccollect(parallel::mcparallel(ranked(planted(), known)))
    expect_identical(forked[[1]], expected)
})

test_that("another genesift in the session's Python is left alone", {
    engine_status()
    skip_if_not(reticulate::py_available(), "this reticulate cannot start this Python")
    said <- run_r(quote({
        reticulate::py_run_string("import sys, types; sys.modules['genesift'] = types.ModuleType('genesift')")
        cat("<", engine_status()$engine_version, ">")
    }), c(RETICULATE_PYTHON = engine_status()$python))
    expect_match(said, paste("<", utils::packageVersion("genesift"), ">"), fixed = TRUE)
})

test_that("a Python without the packages shows its real error", {
    bare <- withr::local_tempdir()
    processx::run(engine_status()$python, c("-m", "venv", "--without-pip", bare))
    python <- reticulate::virtualenv_python(bare)
    said <- run_r(quote(print(engine_status())), c(RETICULATE_PYTHON = python, PYTHONPATH = ""))
    expect_match(said, "not ready.*No module named 'lazy_loader'.*install_engine")
    withr::local_options(genesift.python = python)
    withr::local_envvar(PYTHONPATH = NA)
    expect_error(mcgfinder("any.maf"), "No module named 'lazy_loader'", class = "genesift_setup_error")
})

test_that("install_engine refuses what is no Python", {
    expect_error(install_engine(Sys.which("false")), "is not a Python >=3.11", class = "genesift_setup_error")
})

test_that("set.seed settles COCA, and mCGfinder draws nothing", {
    run <- function(seed) withr::with_seed(seed, quietly(coca(planted(), known, preset = "paper", n_bootstraps = 10)))
    first <- run(1)
    expect_identical(run(1)$genes, first$genes)
    expect_false(identical(run(2)$genes$score, first$genes$score))
    again <- quietly(coca(planted(), known, preset = "paper", n_bootstraps = 10, rng = first$run$seed))
    expect_identical(again$genes, first$genes)

    mutations <- cohort()$mutations
    withr::local_seed(1)
    before <- .Random.seed
    quietly(mcgfinder(mutations))
    expect_identical(.Random.seed, before)
})
