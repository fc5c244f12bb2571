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
call_engine <- function(.name, ...) run_engine(.name, list(...), seed = draw_seed())

draw_seed <- function() sample.int(.Machine$integer.max, 1)

# The arguments that follow `...` in the calling function.
named_options <- function(frame = parent.frame(), caller = sys.function(sys.parent())) {
    mget(names(formals(caller))[-seq_len(match("...", names(formals(caller))))], frame)
}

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
    containers <- Filter(function(value) isS4(value) && !is_maf(value), arguments)
    in_r_terms <- r_terms(if (length(containers) > 0) class(containers[[1]])[1] else "object")
    response <- exchange(in_r_terms, record("call",
        name = name, seed = seed, directory = getwd(),
        positional = record("list", items = items[!named], names = NULL),
        named = record("list", items = items[named], names = labels[named])
    ))
    if (is.list(response) && response$kind == "failure") {
        stop_as(response$type, in_r_terms(response$message), traceback = response$traceback)
    }
    restore(response)
}

# The engine reads a dozen of a MAF's hundred columns. For a large table, asking which is quicker than sending all.
column_chooser <- function(options) {
    function(header, n_rows) {
        if (length(header) <= 15 || length(header) * as.double(n_rows) < 5e5) return(header)
        simple <- Filter(function(value) !isS4(value) && (is.logical(value) || is.character(value)), options)
        run_engine("bridge.columns", c(list(I(header)), Filter(Negate(is_r_file), simple)))
    }
}

exchange <- function(in_r_terms, request) {
    call <- way_to_engine()
    folder <- withr::local_tempdir("genesift-call-", tempdir(check = TRUE))
    write_message(request, file.path(folder, "request"))
    show <- event_display(in_r_terms)
    on.exit(show("done\t"), add = TRUE)
    call(folder, show)
    read_message(file.path(folder, "response"))
}

# Progress is one line that is rewritten in a console. In a script's log it is a new line now and then.
event_display <- function(in_r_terms, in_place = interactive() || isatty(stderr()), log_seconds = 10) {
    line <- list2env(list(width = 0))
    line$due <- if (isTRUE(getOption("knitr.in.progress"))) Inf else Sys.time() + 2
    function(event) {
        kind <- sub("\t.*$", "", event)
        text <- in_r_terms(chartr("\v", "\n", sub("^[a-z]+\t", "", event)))
        if (line$width > 0) tell(paste0("\r", strrep(" ", line$width), "\r"), "genesift_progress")
        line$width <- (kind == "progress" && in_place) * nchar(text)
        if (kind == "message") tell(paste0(text, "\n"))
        if (kind == "warning") warning(warningCondition(text, class = "genesift_warning"))
        if (kind != "progress" || !in_place && Sys.time() < line$due) return()
        tell(paste0(text, if (!in_place) "\n"), "genesift_progress")
        line$due <- Sys.time() + log_seconds
    }
}

tell <- function(text, class = NULL) {
    message(structure(list(message = text, call = NULL), class = c(class, "genesift_message", "message", "condition")))
}

# Respells the engine's text. `container` is the class of what reached it as an AnnData.
r_terms <- function(container) {
    needs <- vapply(python_needs$extras, function(each) paste(shQuote(each), collapse = " "), "")
    remedies <- sprintf("install_engine(extras = \"%s\"), or in your own Python pip install %s", names(needs), needs)
    terms <- c(
        "The AnnData" = paste("The", container), " or an AnnData that holds one" = "",
        "(Mcgfinder|Coca)Result" = "\\L\\1_result", "an AnnData" = "a Bioconductor container", DataFrame = "data.frame",
        "a Series" = "a named vector", "a dict" = "a named list", "a mapping" = "a named list",
        "this (int|float|bool|list)( is)" = "this vector or list\\2", "this NoneType" = "NULL",
        "not nan" = "not NA", "`rng`" = "the seed (set.seed() or `rng`)",
        structure(remedies, names = sprintf("pip install 'genesift\\[%s\\]'", names(needs)))
    )
    function(text) Reduce(function(text, term) gsub(term, terms[[term]], text, perl = TRUE), names(terms), text)
}
