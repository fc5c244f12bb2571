test_that("the package and its engine are of one version", {
    status <- engine_status()
    expect_true(status$ready)
    expect_true(status$embedded)
    expect_identical(status$engine_version, as.character(utils::packageVersion("genesift")))
    expect_output(print(status), "numpy")
    expect_identical(quietly(coca(planted(), known))$run$format_version, format_version)
})

test_that("the options are real arguments, with the engine's defaults", {
    for (name in c("mcgfinder", "mcgfinder_cohorts", "coca")) {
        options <- engine_options(name)
        expect_true(all(nzchar(options$help)))
        expect_identical(vapply(formals(name)[options$option], deparse, "", USE.NAMES = FALSE), options$default)
    }
    expect_output(print(options), "preset = \"default\"")
})

test_that("errors are R conditions that name the argument", {
    refused <- function(code, text) expect_error(quietly(code), text, class = "genesift_input_error")
    refused(coca(planted(), known, prest = "paper"), "Did you mean `preset`")
    refused(coca(planted(), known, q_threshold = NA), "`q_threshold` must be a number")
    refused(coca(planted(), known, "paper"), "Name each option")
    refused(mcgfinder(tempfile(fileext = ".maf")), "[.]maf")
    refused(mcgfinder(1:3), "a data.frame or a Bioconductor container.*this vector or list")
    refused(coca(planted(), 19:60), "look like positions")
    refused(evaluate_ranking("rock", known, known), "no function evaluate.rock.*roc")
})

test_that("progress rewrites one line of a console, and is wiped before a message", {
    show <- event_display(r_terms("EList"), in_place = TRUE)
    said <- capture_messages(for (event in c("progress\t1 of 20", "progress\t2", "message\tThe AnnData")) show(event))
    expect_identical(said, c("1 of 20", "\r       \r", "2", "\r \r", "The EList\n"))
    expect_match(r_terms("")("pip install 'genesift[gsea]'"), "extras = \"gsea\".*pip install .gseapy")
})

test_that("the account arrives as messages, and warnings as warnings", {
    said <- capture_messages(suppressWarnings(mcgfinder(cohort()$mutations)))
    expect_match(paste(said, collapse = ""), "120 samples")
    rows <- cohort()$mutations
    rows$study <- ifelse(rows$Tumor_Sample_Barcode == rows$Tumor_Sample_Barcode[1], "tiny", "main")
    expect_warning(suppressMessages(mcgfinder_cohorts(rows, by = "study")), "tiny", class = "genesift_warning")
})

test_that("a fork gives the same result, from a process of its own", {
    skip_on_os("windows")
    expected <- ranked(planted(), known)
    forked <- parallel::mccollect(parallel::mcparallel(list(ranked(planted(), known), engine_status()$embedded)))
    expect_identical(forked[[1]], list(expected, FALSE))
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
