# Which Python runs the engine, and the two ways to it. A way takes the folder of a call and a function that shows
# an event. bridge/job.py is the other end.

session <- new.env(parent = emptyenv())
environment_name <- "r-genesift"

.onLoad <- function(libname, pkgname) {
    session$loaded_in <- Sys.getpid()
}

way_to_engine <- function() {
    unpack_engine()
    named <- getOption("genesift.python", host_python())
    if (!is.null(named)) return(worker(path.expand(named), "install them there, or set options(genesift.python)"))
    # A fork, as in mclapply(), has none of the threads that the engine's libraries started.
    may_embed <- Sys.getpid() == session$loaded_in
    if (is.null(session$python)) suspendInterrupts(with_own_libraries(start_reticulate(may_embed)))
    if (may_embed && !is.null(session$answer)) embedded else worker(c(session$python, own_python()))
}

# The Python that R runs in, as in a notebook's %%R cell. Starting reticulate there aborts or hangs the process.
host_python <- function() {
    host <- Sys.getenv("PYTHON_SESSION_INITIALIZED")
    is_ours <- any(startsWith(host, paste0("current_pid=", c(Sys.getpid(), session$loaded_in), ":")))
    if (is_ours) return(sub("^.*?sys.executable=", "", host, perl = TRUE))
    # rpy2 3.5 does not always set that variable.
    if (commandArgs()[1] == "rpy2") ps::ps_cmdline(ps::ps_handle())[1]
}

# Again, if the system has cleaned the temporary folder of a long session.
unpack_engine <- function() {
    if (is.null(session$folder)) session$folder <- tempfile("genesift-engine-", tempdir(check = TRUE))
    paths <- file.path(session$folder, names(engine_files))
    if (all(file.exists(paths))) return()
    for (parent in unique(dirname(paths))) dir.create(parent, recursive = TRUE, showWarnings = FALSE)
    Map(writeBin, engine_files, paths)
}

own_python <- function() {
    if (reticulate::virtualenv_exists(environment_name)) reticulate::virtualenv_python(environment_name)
}

attempt <- function(code) tryCatch(suppressMessages(suppressWarnings(code)), error = function(problem) NULL)

ask_for_python <- function() {
    if (is.null(own_python())) {
        attempt(getExportedValue("reticulate", "py_require")(python_needs$packages, python_needs$python))
    } else {
        # reticulate warns before it overrides the user's use_python(), so leaving at the warning keeps that.
        tryCatch(reticulate::use_virtualenv(environment_name, required = TRUE), condition = identity)
    }
}

# Notes reticulate's Python, and loads the engine into it if it can. If not, the worker finds out why.
start_reticulate <- function(may_embed) {
    withr::local_options(show.error.messages = FALSE)
    withr::local_envvar(RETICULATE_MINICONDA_ENABLED = "FALSE")
    if (!reticulate::py_available()) ask_for_python()
    config <- if (may_embed || reticulate::py_available()) attempt(reticulate::py_config())
    found <- (if (is.null(config)) attempt(reticulate::py_discover_config()) else config)$python
    # reticulate 1.28 cannot even describe Python 3.12.
    session$python <- Find(nzchar, c(found, path.expand(Sys.getenv("RETICULATE_PYTHON")), own_python()))
    # A genesift that the user's own Python code has imported may be of another version.
    if (!may_embed || is.null(config) || reticulate::py_eval("'genesift' in __import__('sys').modules")) return()
    session$answer <- attempt({
        reticulate::import("sys", convert = FALSE)$path$insert(0L, session$folder)
        job <- reticulate::import("genesift.bridge.job")
        do.call(job$load, as.list(python_needs$packages))
        reg.finalizer(session, function(session) job$before_exit(), onexit = TRUE)
        job$answer
    })
}

# R puts the system's folders first in LD_LIBRARY_PATH. A Python of pyenv's then loads the system's libpython in
# place of its own, and loses modules such as ssl. Those folders are searched last in any case.
with_own_libraries <- function(code) {
    folders <- strsplit(Sys.getenv("LD_LIBRARY_PATH"), ":", fixed = TRUE)[[1]]
    is_system <- grepl("^(/usr)?/lib(64)?(/[^/]+-linux-[^/]+)?/?$", folders)
    withr::with_envvar(c(LD_LIBRARY_PATH = paste(folders[!is_system], collapse = ":")), code)
}

# R must never jump through Python's frames. So Ctrl-C, or a handler that leaves, first only stops the call, and
# is raised again once Python has returned.
embedded <- function(folder, show) {
    held <- new.env()
    relay <- function(event) {
        on.exit(return(length(held) == 0))
        held$event <- event
        show(event)
        rm("event", envir = held)
    }
    hold <- function(interrupt) {
        held$interrupt <- TRUE
        tryInvokeRestart("resume")
    }
    withCallingHandlers(interrupt = hold, {
        outcome <- with_own_libraries(try(session$answer(folder, relay), silent = TRUE))
        # polars takes Ctrl-C without telling R, whose own notice of it is due here.
        if (!isTRUE(outcome)) Sys.sleep(0.01)
    })
    if (!is.null(held$event)) show(held$event)
    if (length(held) == 0 && inherits(outcome, "try-error")) stop_as("engine", outcome)
    if (length(held) > 0 || !isTRUE(outcome)) {
        signalCondition(structure(list(), class = c("interrupt", "condition")))
        invokeRestart("abort")
    }
}

# A lasting process, of the first of these Pythons that has the engine's packages. It ends when its input closes.
worker <- function(pythons, remedy = "run genesift::install_engine() once") {
    key <- paste(c(Sys.getpid(), pythons), collapse = " ")
    if (is.null(session[[key]]) || !session[[key]]$is_alive()) session[[key]] <- start_worker(unique(pythons), remedy)
    function(folder, show) {
        session[[key]]$write_input(paste0(folder, "\n"), sep = "")
        fault <- follow(session[[key]], show)
        if (!is.null(fault)) stop_as("engine", paste0("The engine's process ended during the call: ", fault, "."))
    }
}

start_worker <- function(pythons, remedy) {
    code <- "import sys; sys.path[0] = sys.argv[1]; from genesift.bridge.job import serve; serve(*sys.argv[2:])"
    cause <- "none was found"
    for (python in pythons) {
        cause <- paste("there is no", python)
        if (!nzchar(Sys.which(python))) next
        process <- with_own_libraries(processx::process$new(
            python, c("-X", "utf8", "-c", code, session$folder, python_needs$packages),
            stdin = "|", stdout = "|", stderr = "2>&1", encoding = "UTF-8", cleanup = FALSE
        ))
        fault <- follow(process, identity)
        if (is.null(fault)) return(process)
        cause <- paste0(python, ": ", sub("^\\w+Error: ", "", fault))
    }
    stop_as("setup", sprintf("genesift needs Python %s and packages (%s): %s.", python_needs$python, cause, remedy))
}

# Shows the worker's events until it is done. If it ends before that, the value is why.
follow <- function(process, show) {
    # A call that is left gets five seconds to clean up.
    on.exit(suspendInterrupts(if (process$interrupt()) process$wait(5000)$kill()))
    last <- "it gave no reason"
    while (process$is_incomplete_output()) {
        process$poll_io(-1)
        for (line in process$read_output_lines()) {
            if (line == "done\t") return(on.exit())
            if (grepl("^(message|warning|progress)\t", line)) show(line) else last <- line
        }
    }
    status <- process$wait()$get_exit_status()
    if (!isTRUE(status < 0)) return(last)
    paste0("it was killed by signal ", -status, if (status == -9) ", as when memory runs out")
}
