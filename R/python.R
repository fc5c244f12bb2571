# Which Python runs the engine, and how a job is started in it.

session <- new.env(parent = emptyenv())
environment_name <- "r-genesift"

stop_setup <- function(cause) {
    remedy <- paste(
        "Run genesift::install_engine() once and restart R, or set RETICULATE_PYTHON to a Python",
        python_needs$python, "that has the engine's packages. genesift::engine_status() shows what is in use."
    )
    text <- paste0("The engine could not start. ", trimws(cause), "\n", remedy)
    stop(errorCondition(text, class = c("genesift_setup_error", "genesift_error")))
}

engine_folder <- function() {
    if (is.null(session$folder) || !dir.exists(session$folder)) {
        folder <- tempfile("genesift-engine-", tempdir(check = TRUE))
        paths <- file.path(folder, names(engine_files))
        for (parent in unique(dirname(paths))) dir.create(parent, recursive = TRUE, showWarnings = FALSE)
        Map(writeBin, engine_files, paths)
        session$folder <- folder
    }
    session$folder
}

# The Python to run as a process of its own, or NULL for reticulate's.
separate_python <- function() {
    chosen <- getOption("genesift.python")
    if (!is.null(chosen)) {
        return(path.expand(chosen))
    }
    # R runs inside Python, as in a notebook's %%R cell. Starting reticulate there aborts or hangs the process.
    host <- Sys.getenv("PYTHON_SESSION_INITIALIZED")
    if (any(startsWith(host, paste0("current_pid=", c(Sys.getpid(), session$loaded_in), ":")))) {
        return(sub("^.*?sys.executable=", "", host, perl = TRUE))
    }
    start_reticulate()
    # A fork, as in mclapply(), has none of the threads that the engine's libraries started.
    if (is.null(session$jobs) || session$pid != Sys.getpid() || !dir.exists(session$imported_from)) session$python
}

.onLoad <- function(libname, pkgname) {
    session$loaded_in <- Sys.getpid()
}

start_reticulate <- function() {
    if (!is.null(session$pid)) {
        return(invisible())
    }
    fail <- function(problem) stop_setup(conditionMessage(problem))
    config <- tryCatch(configure_reticulate(), error = identity)
    if (inherits(config, "error")) {
        # reticulate 1.28 cannot start Python 3.12 or later, which then runs as a process of its own.
        session$python <- named_python()
        if (!file.exists(session$python)) fail(config)
        session$pid <- Sys.getpid()
        return(invisible())
    }
    session$python <- config$python
    if (numeric_version(as.character(config$version)) < sub(">=", "", python_needs$python, fixed = TRUE)) {
        stop_setup(paste0(config$python, " is Python ", config$version, "."))
    }
    # If the user's own Python code has imported genesift, perhaps of another version, ours keeps apart from it.
    # So it does from an old reticulate: with 1.28, Ctrl-C beside a running Python thread can crash R.
    is_recent <- utils::packageVersion("reticulate") >= "1.41"
    if (is_recent && !reticulate::py_eval("'genesift' in __import__('sys').modules")) {
        system <- reticulate::import("sys", convert = FALSE)
        system$path$insert(0L, engine_folder())
        session$jobs <- tryCatch(reticulate::import("genesift.bridge.job", convert = FALSE), error = function(problem) {
            fail(simpleError(paste0(config$python, " says: ", conditionMessage(problem))))
        })
        session$imported_from <- engine_folder()
        reg.finalizer(session, function(session) session$jobs$before_exit(), onexit = TRUE)
    }
    session$pid <- Sys.getpid()
}

configure_reticulate <- function() {
    if (!reticulate::py_available()) {
        if (reticulate::virtualenv_exists(environment_name)) {
            # Only a hint: RETICULATE_PYTHON and use_python() come first.
            reticulate::use_virtualenv(environment_name, required = FALSE)
        } else if ("py_require" %in% getNamespaceExports("reticulate")) {
            py_require <- getExportedValue("reticulate", "py_require")
            py_require(c(python_needs$packages, python_needs$extras$gsea), python_version = python_needs$python)
        }
    }
    suppressWarnings(reticulate::py_config())
}

named_python <- function() {
    named <- path.expand(Sys.getenv("RETICULATE_PYTHON"))
    if (!nzchar(named) && reticulate::virtualenv_exists(environment_name)) {
        return(reticulate::virtualenv_python(environment_name))
    }
    named
}

# A job has next_event(), which waits a moment for a line of text, and stop(). bridge/job.py is its other end.
start_job <- function(folder) {
    with_own_libraries({
        python <- separate_python()
        if (is.null(python)) start_thread(folder) else start_process(python, folder)
    })
}

# R puts the system's folders first in LD_LIBRARY_PATH. A Python of pyenv's then loads the system's libpython in
# place of its own, and loses modules such as ssl. Those folders are searched last in any case.
with_own_libraries <- function(code) {
    folders <- strsplit(Sys.getenv("LD_LIBRARY_PATH"), ":", fixed = TRUE)[[1]]
    is_system <- grepl("^(/usr)?/lib(64)?(/[^/]+-linux-[^/]+)?/?$", folders)
    withr::with_envvar(c(LD_LIBRARY_PATH = paste(folders[!is_system], collapse = ":")), code)
}

start_thread <- function(folder) {
    job <- session$jobs$Job(folder)
    list(next_event = function() reticulate::py_to_r(job$next_event()), stop = function() job$cancel())
}

start_process <- function(python, folder) {
    code <- "import sys; sys.path[0] = sys.argv[1]; from genesift.bridge.job import serve; serve(sys.argv[2])"
    command <- paste(c(shQuote(c(python, "-c", code, engine_folder(), folder)), "2>&1"), collapse = " ")
    # cmd.exe strips the outer quotes of a command.
    events <- pipe(if (.Platform$OS.type == "windows") paste0('"', command, '"') else command, "r")
    next_event <- function() {
        other_output <- character()
        while (length(line <- readLines(events, 1, warn = FALSE, encoding = "UTF-8")) == 1) {
            if (grepl("^[a-z]+\t", line, useBytes = TRUE)) {
                return(line)
            }
            other_output <- c(other_output, line)
        }
        # Ctrl-C reaches the process too, and ends it. Here R takes its own notice.
        Sys.sleep(0.1)
        stop_setup(paste(c(paste(python, "stopped:"), utils::tail(other_output, 5)), collapse = "\n"))
    }
    list(next_event = next_event, stop = function() suppressWarnings(close(events)))
}
