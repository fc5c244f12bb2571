#' Set up and inspect the Python engine
#'
#' The engine comes inside this package, and needs a Python with NumPy, pandas and a few other packages. Python
#' starts at the first call that needs it. The first of these that applies is used:
#'
#' 1. `options(genesift.python = path)`, which runs as a process of its own.
#' 2. The Python that R itself runs in, as in a notebook's `%%R` cell.
#' 3. The one that reticulate was told to use, by `RETICULATE_PYTHON` or [reticulate::use_python()].
#' 4. The virtual environment `r-genesift`, which `install_engine()` makes.
#' 5. With reticulate 1.41 or later, an environment that reticulate makes by itself.
#'
#' @param python The Python to make the environment from, of version 3.11 or later.
#' @param extras Optional parts: `"gsea"` for GSEA, and `"dask"` for h5ad files that are larger than memory.
#' @return `engine_status()`: a list with `ready`, `python`, `python_version`, `engine_version`, the table
#'   `packages`, and in `error` the reason why the engine cannot start. `install_engine()`: the path of the
#'   environment's Python, invisibly.
#' @examples
#' engine_status()
#' @export
engine_status <- function() {
    status <- tryCatch(
        suppressMessages(run_engine("bridge.status", list(I(python_needs$packages)))),
        genesift_error = function(problem) {
            list(python = getOption("genesift.python", session$python), error = conditionMessage(problem))
        }
    )
    structure(c(list(ready = is.null(status$error) && all(status$packages$ok)), status), class = "genesift_status")
}

#' @export
print.genesift_status <- function(x, ...) {
    writeLines(c(
        if (x$ready) paste("The engine is ready: genesift", x$engine_version) else "The engine is not ready.",
        paste("Python:", if (is.null(x[["python"]])) "none" else x[["python"]], x$python_version),
        x$error
    ))
    if (!is.null(x$packages)) {
        print(x$packages, row.names = FALSE, right = FALSE)
        if (!x$ready) writeLines("Install what is not ok into this Python, or run genesift::install_engine().")
    }
    invisible(x)
}

#' @rdname engine_status
#' @export
install_engine <- function(python = Sys.which("python3"), extras = "gsea") {
    if (!all(extras %in% names(python_needs$extras))) {
        stop_input("`extras` may hold ", toString(names(python_needs$extras)), ".")
    }
    run <- function(program, arguments, failure) {
        if (suppressWarnings(with_own_libraries(system2(program, shQuote(arguments)))) != 0) {
            stop(errorCondition(failure, class = c("genesift_setup_error", "genesift_error")))
        }
    }
    least <- chartr(".", ",", sub(">=", "", python_needs$python, fixed = TRUE))
    python <- if (nzchar(python)) path.expand(python) else "python"
    run(
        python, c("-c", sprintf("import sys; sys.exit(sys.version_info < (%s))", least)),
        paste0(python, " is not a Python ", python_needs$python, ". Give the path of one as `python`.")
    )
    folder <- file.path(path.expand(reticulate::virtualenv_root()), environment_name)
    if (!file.exists(folder)) {
        # An environment left half made would be preferred to a Python that works.
        on.exit(unlink(folder, recursive = TRUE))
        run(python, c("-m", "venv", folder), paste("Python could not make", folder, "for the reason above."))
    }
    installed <- reticulate::virtualenv_python(environment_name)
    run(
        installed, c("-m", "pip", "install", "--quiet", python_needs$packages, unlist(python_needs$extras[extras])),
        "pip could not install the engine's packages, for the reason above."
    )
    on.exit()
    restart <- if (reticulate::py_available()) " Restart R to use it."
    message("The engine's Python is in ", folder, ".", restart)
    invisible(installed)
}

#' List the options of a function
#'
#' The options and their defaults are declared once, in the engine, and have the same names in R and Python.
#'
#' @param name The function's name in the engine, such as `"mcgfinder"`, `"coca"`, `"join"` or `"evaluate.gsea"`.
#' @return A data frame with the columns `option`, `default` and `help`.
#' @examplesIf engine_status()$ready
#' engine_options("mcgfinder")
#' @export
engine_options <- function(name) {
    structure(run_engine("bridge.options", list(name)), class = c("genesift_options", "data.frame"))
}

#' @export
print.genesift_options <- function(x, ...) {
    for (i in seq_len(nrow(x))) {
        writeLines(c(paste(x$option[i], "=", x$default[i]), strwrap(x$help[i], indent = 4, exdent = 4)))
    }
    invisible(x)
}
