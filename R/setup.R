#' Set up and inspect the Python engine
#'
#' The engine comes inside this package, and needs a Python with NumPy, pandas and a few other packages. Python
#' starts at the first call that needs it. The first of these that applies is used:
#'
#' 1. `options(genesift.python = path)`, or the Python that R runs in, as in a notebook's `%%R` cell.
#' 2. The one that reticulate has already started.
#' 3. The one that reticulate was told to use, by `RETICULATE_PYTHON` or [reticulate::use_python()].
#' 4. The virtual environment `r-genesift`, which `install_engine()` makes. It also stands in for 2 and 3 where they
#'    lack the packages.
#' 5. reticulate's own choice, such as a project's `.venv`. From 1.41 on, it makes an environment if it finds none.
#'
#' @param python The Python to make the environment from, of version 3.11 or later.
#' @param extras Optional parts: `"gsea"` for the engine's own GSEA, and `"dask"` for h5ad files larger than memory.
#' @return `engine_status()`: a list with `ready`, `python`, `python_version`, `engine_version`, `embedded` (whether
#'   Python runs inside R's process) and the table `packages`; or with the reason in `error`. `install_engine()`: the
#'   path of the environment's Python, invisibly.
#' @examples
#' engine_status()
#' @export
engine_status <- function() {
    status <- tryCatch(
        c(run_engine("bridge.status", list(I(python_needs$packages))), embedded = identical(way_to_engine(), embedded)),
        genesift_error = function(problem) list(error = conditionMessage(problem))
    )
    structure(c(list(ready = is.null(status$error)), status), class = "genesift_status")
}

#' @export
print.genesift_status <- function(x, ...) {
    writeLines(if (x$ready) paste("The engine is ready: genesift", x$engine_version) else x$error)
    if (x$ready) {
        writeLines(paste0("Python ", x$python_version, if (!x$embedded) ", in a process of its own", ": ", x$python))
        print(x$packages, row.names = FALSE, right = FALSE)
    }
    invisible(x)
}

#' @rdname engine_status
#' @export
install_engine <- function(python = Sys.which("python3"), extras = character()) {
    if (!all(extras %in% names(python_needs$extras))) {
        stop_input("`extras` may hold ", toString(names(python_needs$extras)), ".")
    }
    run <- function(program, arguments, failure) {
        tryCatch(
            with_own_libraries(processx::run(program, arguments, echo = TRUE, stderr_to_stdout = TRUE)),
            error = function(problem) stop_as("setup", failure)
        )
    }
    least <- chartr(".", ",", sub(">=", "", python_needs$python, fixed = TRUE))
    python <- if (nzchar(python)) path.expand(python) else "python"
    run(
        python, c("-c", sprintf("import sys; sys.exit(sys.version_info < (%s))", least)),
        paste0(python, " is not a Python ", python_needs$python, ". Give the path of one as `python`.")
    )
    folder <- file.path(path.expand(reticulate::virtualenv_root()), environment_name)
    message("Installing the engine's packages into ", folder)
    if (!file.exists(folder)) {
        # An environment left half made would be preferred to a Python that works.
        on.exit(unlink(folder, recursive = TRUE))
        run(python, c("-m", "venv", folder), paste("Python could not make", folder, "for the reason above."))
    }
    # Python compiles what it imports, which is a small part of these packages.
    packages <- c("--no-compile", python_needs$packages, unlist(python_needs$extras[extras], use.names = FALSE))
    run(own_python(), c("-um", "pip", "install", packages), "pip could not install them, for the reason above.")
    on.exit()
    message("The engine is installed.")
    invisible(own_python())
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
    writeLines(formatDL(paste(x$option, "=", x$default), x$help))
    invisible(x)
}
