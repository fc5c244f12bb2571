quietly <- function(code) suppressMessages(suppressWarnings(code, classes = "genesift_warning"))

# The door leaves what is already Python's as it is.
echo <- function(x) quietly(call_engine("door.from_r", x, "table"))

shared_data <- function(...) {
    folder <- Sys.getenv("GENESIFT_SHARED", test_path("..", "..", "..", "shared"))
    skip_if_not(dir.exists(file.path(folder, "data")), "needs the third-party data in ../shared")
    normalizePath(file.path(folder, "data", ...))
}

stored_result <- function(method) {
    read_result(system.file("extdata", paste0(method, "-v1.rds"), package = "genesift"))
}

cohort <- local({
    made <- new.env()
    function() {
        if (is.null(made$cohort)) made$cohort <- quietly(call_engine("evaluate.simulate_cohort", 120, rng = 1))
        made$cohort
    }
})

# The first 40 of 300 genes follow one profile.
planted <- function(genes = paste0("g", 1:300)) {
    withr::local_seed(1)
    values <- matrix(stats::rnorm(300 * 24), 300, dimnames = list(genes, paste0("s", 1:24)))
    values[1:40, ] <- values[1:40, ] + rep(2 * stats::rnorm(24), each = 40)
    values
}

known <- paste0("g", 1:15)

ranked <- function(...) quietly(coca(..., rng = 1))$genes

# The option genesift.python for each way to the engine.
ways <- function() list(embedded = NULL, worker = engine_status()$python)

# Runs R code in a session of its own, with this copy of the package.
start_r <- function(code, env = character()) {
    script <- tempfile(fileext = ".R")
    writeLines(c("library(genesift)", deparse(code)), script)
    libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
    processx::process$new(
        file.path(R.home("bin"), "Rscript"), script,
        stdout = "|", stderr = "2>&1", env = c("current", R_LIBS = libraries, R_TESTS = "", env)
    )
}

run_r <- function(...) start_r(...)$read_all_output()
