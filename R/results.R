#' Results
#'
#' A result is a list of data frames, and in `run` the preset, parameters, seed and version. It holds nothing of
#' Python: it can be saved with [saveRDS()], and printed, plotted and taken apart where there is none. The table
#' `account` says what was read and what was left out, by reason.
#'
#' @param x,object A result of [mcgfinder()] or [coca()].
#' @param row.names,optional,... Not used.
#' @return `as.data.frame()`: the table `genes`. `summary()`: a list with the `headline`, the subgroups or the gene
#'   sets in `groups`, the `account` and the `notes`.
#' @examples
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' fit
#' summary(fit)
#' head(as.data.frame(fit))
#' @name genesift_result
NULL

# The newest format that the functions here understand. A test holds it equal to the engine's.
format_version <- 1L

checked_result <- function(x, class = "genesift_result") {
    if (!inherits(x, class)) {
        maker <- switch(class, mcgfinder_result = "mcgfinder()", coca_result = "coca()", "mcgfinder() or coca()")
        stop_input("A result of ", maker, " is needed, not an object of class ", class(x)[1], ".")
    }
    if (x$run$format_version > format_version) {
        stop_input(
            "This result has format ", x$run$format_version, ", from genesift ", x$run$version,
            ". Update genesift to open it."
        )
    }
    x
}

#' @rdname genesift_result
#' @export
print.genesift_result <- function(x, ...) {
    writeLines(strwrap(attr(checked_result(x), "headline")))
    print(attr(x, "overview"), digits = 3, row.names = FALSE)
    writeLines(paste("Tables:", toString(setdiff(names(x), "run"))))
    invisible(x)
}

#' @rdname genesift_result
#' @export
as.data.frame.genesift_result <- function(x, row.names = NULL, optional = FALSE, ...) { # nolint: object_name_linter.
    checked_result(x)$genes
}

#' @rdname genesift_result
#' @export
summary.genesift_result <- function(object, ...) {
    checked_result(object)
    groups <- if (inherits(object, "coca_result")) ranked_sets(object) else subgroup_table(object)
    structure(
        list(
            headline = attr(object, "headline"), groups = groups, account = object$account,
            notes = as.character(object$run$notes)
        ),
        class = "genesift_summary"
    )
}

#' @export
print.genesift_summary <- function(x, ...) {
    writeLines(c(strwrap(x$headline), ""))
    print(utils::head(x$groups[names(x$groups) != "skipped"], 10), digits = 3, row.names = FALSE)
    if (nrow(x$groups) > 10) writeLines(paste("... and", nrow(x$groups) - 10, "more"))
    writeLines(c("", "The input:"))
    print(x$account[c("input", "unit", "outcome", "count")], row.names = FALSE, right = FALSE)
    if (length(x$notes) > 0) writeLines(c("", strwrap(paste("-", x$notes), exdent = 2)))
    invisible(x)
}

subgroup_table <- function(fit) {
    components <- sort(unique(fit$samples$component))
    drivers <- fit$genes[fit$genes$significant, ]
    genes <- lapply(components, function(each) drivers$gene[drivers$component %in% each])
    data.frame(
        component = components,
        n_samples = tabulate(match(fit$samples$component, components), length(components)),
        n_drivers = lengths(genes),
        top_genes = vapply(genes, function(each) paste(utils::head(each, 5), collapse = " "), "")
    )
}

ranked_sets <- function(ranking) {
    sets <- ranking$sets[ranking$sets$skipped == "", ]
    sets[order(sets$pvalue, -sets$auc), ]
}

# A set is never chosen silently where its genes go on into an analysis. A figure names the set that it shows.
chosen_set <- function(ranking, gene_set, or_best = FALSE) {
    sets <- ranked_sets(ranking)$gene_set
    if (is.null(gene_set) && (or_best || length(sets) == 1)) {
        return(sets[1])
    }
    if (length(gene_set) != 1 || !gene_set %in% sets) {
        reason <- ranking$sets$skipped[ranking$sets$gene_set %in% gene_set[1]]
        stop_input(
            if (any(nzchar(reason))) paste0(gene_set[1], " was not ranked: ", reason, ". "),
            "Name one ranked set as `gene_set`: ", toString(sets, width = 120)
        )
    }
    gene_set
}

ranked_genes <- function(result, gene_set) {
    genes <- checked_result(result)$genes
    if (inherits(result, "coca_result")) genes[genes$gene_set == chosen_set(result, gene_set), ] else genes
}

#' The best genes of a result
#'
#' @param result A result of [mcgfinder()] or [coca()].
#' @param n How many genes. Without it, mCGfinder's significant genes or COCA's first 20.
#' @param gene_set For a COCA result of several sets, the name of one.
#' @param known For COCA, `FALSE` gives only new genes, and `TRUE` only those of the set.
#' @return `top_genes()`: gene names, the best first. `gene_scores()`: every gene's score, named and in decreasing
#'   order, as `fgsea::fgsea(stats = )` takes it. For mCGfinder that is -log10 of the p-value, so give fgsea
#'   `scoreType = "pos"`. COCA must have been run with `top = "all"`.
#' @examples
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' top_genes(fit)
#' head(gene_scores(fit))
#' @export
top_genes <- function(result, n = NULL, gene_set = NULL, known = c(TRUE, FALSE)) {
    genes <- ranked_genes(result, gene_set)
    if (!is.null(n)) check_count(n)
    if (inherits(result, "coca_result")) {
        return(utils::head(genes$gene[genes$known %in% known], if (is.null(n)) 20 else n))
    }
    if (is.null(n)) genes$gene[genes$significant] else utils::head(genes$gene, n)
}

check_count <- function(n) {
    if (!is.numeric(n) || length(n) != 1 || is.na(n) || n < 1) stop_input("`n` must be a number of at least 1.")
}

#' @rdname top_genes
#' @export
gene_scores <- function(result, gene_set = NULL) {
    genes <- ranked_genes(result, gene_set)
    is_coca <- inherits(result, "coca_result")
    if (is_coca && nrow(genes) < result$run$n_genes) {
        stop_input(
            "The result lists ", nrow(genes), " of ", result$run$n_genes, " genes, and enrichment on a cut ranking ",
            "is wrong. Run coca() again with `top` = \"all\"."
        )
    }
    scores <- if (is_coca) genes$score else -log10(pmax(genes$pvalue, .Machine$double.xmin))
    sort(structure(scores, names = genes$gene), decreasing = TRUE)
}
