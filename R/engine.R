#' Call any function of the engine
#'
#' The other functions of the package are short forms of this one. Arguments are converted as they are for
#' [mcgfinder()] and [coca()]: a named vector is a `Series`, a named list a `dict`, and an `ExpressionSet` an
#' `AnnData`. A vector of one element is a single value; wrap it in [I()] to keep it a list.
#'
#' @section Conditions:
#' The engine's errors have the class `genesift_error`, and one of `genesift_input_error`, `genesift_output_error`,
#' `genesift_setup_error` and `genesift_engine_error`. Its warnings are `genesift_warning`, and its messages
#' `genesift_message`. Progress has the further class `genesift_progress`.
#'
#' @param .name The function's name in Python without `genesift.`, such as `"evaluate.roc"`.
#' @param ... Its arguments. A function that draws random numbers follows [set.seed()].
#' @return The function's value as plain R objects. An `AnnData` becomes a `SummarizedExperiment`.
#' @examplesIf engine_status()$ready
#' cohort <- call_engine("evaluate.simulate_cohort", 50)
#' head(cohort$mutations)
#' @export
call_engine <- function(.name, ...) {
    run_engine(.name, list(...), seed = draw_seed())
}

draw_seed <- function() sample.int(.Machine$integer.max, 1)

# `roles` says what the first arguments are, for extract().
run_engine <- function(name, arguments, roles = character(), seed = NULL) {
    if (!is.character(name) || length(name) != 1) stop_input("Name one function of the engine.")
    labels <- if (is.null(names(arguments))) character(length(arguments)) else names(arguments)
    roles <- c(roles, rep("table", length(labels)))[seq_along(labels)]
    roles <- ifelse(labels %in% c("mutations", "expression", "gene_sets"), labels, roles)
    layer <- if (is.character(arguments[["layer"]])) arguments[["layer"]] else ""
    named <- nzchar(labels)
    choose_columns <- column_chooser(arguments[named])
    items <- Map(function(value, role) extract(value, role, layer, choose_columns), arguments, roles, USE.NAMES = FALSE)
    response <- exchange(record("call",
        name = name, seed = seed,
        positional = record("list", items = items[!named], names = NULL),
        named = record("list", items = items[named], names = labels[named]),
        requirements = if (name != "bridge.status") python_needs$packages
    ))
    if (is.list(response) && response$kind == "failure") stop_engine(response)
    restore(response)
}

# The engine reads a dozen of a MAF's hundred columns. For a large table, asking which is quicker than sending all.
column_chooser <- function(options) {
    function(header, n_rows) {
        if (length(header) <= 15 || length(header) * as.double(n_rows) < 5e5) {
            return(header)
        }
        simple <- Filter(function(value) !isS4(value) && (is.logical(value) || is.character(value)), options)
        run_engine("bridge.columns", c(list(I(header)), Filter(Negate(is_r_file), simple)))
    }
}

exchange <- function(request) {
    folder <- tempfile("genesift-call-", tempdir(check = TRUE))
    dir.create(folder)
    on.exit(unlink(folder, recursive = TRUE))
    write_message(request, file.path(folder, "request"))
    job <- start_job(folder)
    on.exit(job$stop(), add = TRUE, after = FALSE)
    follow(job)
    read_message(file.path(folder, "response"))
}

follow <- function(job) {
    progress <- progress_line()
    on.exit(progress$clear())
    repeat {
        event <- job$next_event()
        kind <- sub("\t.*$", "", event)
        text <- in_r_terms(chartr("\v", "\n", sub("^[a-z]+\t", "", event)))
        if (!kind %in% c("waiting", "progress")) progress$clear()
        switch(kind,
            done = break,
            progress = progress$show(text),
            message = tell(paste0(text, "\n")),
            warning = warning(warningCondition(text, class = "genesift_warning")),
            crash = stop_setup(text)
        )
    }
}

tell <- function(text, class = NULL) {
    message(structure(list(message = text, call = NULL), class = c(class, "genesift_message", "message", "condition")))
}

# One line that is rewritten in a console. In a script's log, a new line now and then.
progress_line <- function(in_place = interactive() || isatty(stderr()), log_seconds = 10) {
    line <- new.env()
    line$width <- 0
    line$due <- proc.time()[["elapsed"]] + 1.9
    show <- function(text) {
        now <- proc.time()[["elapsed"]]
        if (in_place) {
            tell(paste0("\r", format(text, width = line$width)), "genesift_progress")
            line$width <- max(line$width, nchar(text))
        } else if (now >= line$due && !isTRUE(getOption("knitr.in.progress"))) {
            tell(paste0(text, "\n"), "genesift_progress")
            line$due <- now + log_seconds
        }
    }
    clear <- function() {
        if (line$width > 0) tell(paste0("\r", strrep(" ", line$width), "\r"), "genesift_progress")
        line$width <- 0
    }
    list(show = show, clear = clear)
}

in_r_terms <- function(text) {
    for (extra in names(python_needs$extras)) {
        remedy <- sprintf(
            "genesift::install_engine(extras = \"%s\"), or in your own Python: pip install %s",
            extra, paste0("'", python_needs$extras[[extra]], "'", collapse = " ")
        )
        text <- gsub(sprintf("pip install 'genesift[%s]'", extra), remedy, text, fixed = TRUE)
    }
    gsub("`rng`", "the seed (set.seed() or `rng`)", text, fixed = TRUE)
}

stop_engine <- function(failure) {
    if (failure$type == "setup") stop_setup(failure$message)
    classes <- c(paste0("genesift_", failure$type, "_error"), "genesift_error")
    stop(errorCondition(in_r_terms(failure$message), traceback = failure$traceback, class = classes))
}
