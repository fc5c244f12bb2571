# The two ways to the engine, and the choice of a Python.

# Many sets, each of which takes a moment.
slow_call <- function(values) {
    sets <- split(sample(rownames(values), 15000, TRUE), 1:1000)
    coca(values, sets, preset = "paper", solver = "perturbation", n_bootstraps = 500, n_jobs = 1)
}

bare_environment <- function(folder) {
    processx::run(engine_status()$python, c("-m", "venv", "--without-pip", folder))
    reticulate::virtualenv_python(folder)
}

# An environment that borrows the packages of the tests' Python.
full_environment <- function(folder) {
    packages <- function(python) {
        trimws(processx::run(python, c("-c", "import sysconfig; print(sysconfig.get_path('purelib'))"))$stdout)
    }
    python <- bare_environment(folder)
    writeLines(packages(engine_status()$python), file.path(packages(python), "borrowed.pth"))
    python
}

test_that("both ways give one result, and follow the working directory", {
    expected <- ranked(planted(), known)
    for (python in ways()) {
        withr::local_options(genesift.python = python)
        expect_identical(engine_status()$embedded, is.null(python))
        withr::with_tempdir({
            writeLines(known, "genes.txt")
            expect_identical(ranked(planted(), "genes.txt"), expected)
        })
    }
})

test_that("a handler that leaves a call stops the engine, and leaves no data behind", {
    for (python in ways()) {
        withr::local_options(genesift.python = python)
        expect_match(quietly(tryCatch(slow_call(planted()), genesift_progress = conditionMessage)), "of 1,000")
        refuse <- function(said) stop("mine")
        expect_match(try(withCallingHandlers(coca(planted(), known), message = refuse), silent = TRUE), "mine")
        expect_length(list.files(tempdir(), "^genesift-call"), 0)
        expect_identical(echo("still here"), "still here")
    }
})

test_that("a worker that is killed says so, and the next call has a new one", {
    skip_on_os("windows")
    withr::local_options(genesift.python = engine_status()$python)
    kill <- function(progress) session[[paste(Sys.getpid(), getOption("genesift.python"))]]$signal(9L)
    expect_error(
        quietly(withCallingHandlers(slow_call(planted()), genesift_progress = kill)), "killed by signal 9.*memory",
        class = "genesift_engine_error"
    )
    expect_identical(echo("again"), "again")
})

test_that("a Python is chosen in the documented order", {
    skip_on_os("windows")
    project <- withr::local_tempdir()
    own <- full_environment(file.path(project, "r-genesift"))
    other <- full_environment(file.path(project, "other"))
    bare <- bare_environment(file.path(project, ".venv"))
    withr::local_envvar(RETICULATE_PYTHON = NA, VIRTUAL_ENV = NA, PYTHONPATH = NA, WORKON_HOME = project)
    chosen <- function(prepare, ...) {
        run_r(bquote({
            setwd(.(project))
            .(prepare)
            with(engine_status(), cat("<", basename(dirname(dirname(python))), embedded, engine_version, ">"))
        }), ...)
    }
    expect_match(chosen(NULL), "< r-genesift TRUE")
    expect_match(chosen(bquote(reticulate::use_python(.(other), required = TRUE))), "< other TRUE")
    expect_match(chosen(NULL, c(RETICULATE_PYTHON = bare)), "< r-genesift FALSE")
    another <- quote(reticulate::py_run_string("import sys, types; sys.modules['genesift'] = types.ModuleType('x')"))
    said <- chosen(another, c(RETICULATE_PYTHON = other))
    expect_match(said, paste("< other FALSE", engine_status()$engine_version))
})

test_that("the first call without an engine gives one plain sentence", {
    python <- bare_environment(withr::local_tempdir())
    withr::local_envvar(PYTHONPATH = NA, WORKON_HOME = withr::local_tempdir())
    said <- run_r(quote(mcgfinder("any.maf")), c(RETICULATE_PYTHON = python))
    sentence <- "genesift needs Python [^\n]*No module named 'lazy_loader'[^\n]*install_engine[(][)] once[.]"
    expect_match(said, paste0("^Error: ", sentence, "\nExecution halted\n$"))
    # One that reticulate cannot make out is still tried.
    expect_match(run_r(quote(mcgfinder("any.maf")), c(RETICULATE_PYTHON = "/no/python")), "there is no /no/python")
    withr::local_options(genesift.python = "/no/python")
    expect_error(mcgfinder("any.maf"), "there is no /no/python.*set options", class = "genesift_setup_error")
    expect_false(engine_status()$ready)
})

test_that("install_engine refuses what is no Python", {
    expect_error(install_engine(Sys.which("false")), "is not a Python >=3.11", class = "genesift_setup_error")
})
