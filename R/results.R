#' Results
#'
#' A result is a list of data frames, whose columns [genesift_columns] explains, and in `run` the preset, parameters,
#' seed and version. It holds nothing of Python: it can be saved with [saveRDS()], and printed and taken apart where
#' there is none. The table `account` says what was read and what was left out, by reason.
#'
#' @param x,object A result of [mcgfinder()], [mcgfinder_cohorts()] or [coca()].
#' @param table The table's name. For many cohorts it is stacked, with a first column `cohort`.
#' @param row.names,optional,... Not used.
#' @return `summary()`: a list with the `headline`, the subgroups or the gene sets in `groups`, the `account` and the
#'   `notes`. For many cohorts: the tables `cohorts`, `genes` (each driver in each cohort) and `groups` (each cohort
#'   against the others).
#' @examples
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' fit
#' summary(fit)
#' head(as.data.frame(fit))
#' @name genesift_result
NULL

#' The columns of results
#'
#' @name genesift_columns
NULL

any_result <- c("genesift_result", "mcgfinder_cohorts")

checked_result <- function(x, class = "genesift_result") {
    if (!inherits(x, class)) {
        maker <- switch(class[1], mcgfinder_result = "mcgfinder()", coca_result = "coca()", "mcgfinder() or coca()")
        stop_input("A result of ", maker, " is needed, not an object of class ", class(x)[1], ".")
    }
    run <- if (inherits(x, "mcgfinder_cohorts")) x[[1]]$run else x$run
    if (run$format_version > format_version) {
        stop_input("This result has format ", run$format_version, ", from genesift ", run$version, ". Update genesift.")
    }
    x
}

#' @rdname genesift_result
#' @export
print.genesift_result <- function(x, ...) {
    writeLines(strwrap(attr(checked_result(x, any_result), "headline")))
    print(attr(x, "overview"), digits = 3, row.names = FALSE)
    filled <- names(Filter(NROW, Filter(is.data.frame, unclass(x))))
    writeLines(strwrap(if (length(filled) > 0) paste("Tables:", toString(filled)) else "summary() compares them."))
    invisible(x)
}

#' @export
print.mcgfinder_cohorts <- print.genesift_result

# nolint start: object_name_linter.
#' @rdname genesift_result
#' @export
as.data.frame.genesift_result <- function(x, row.names = NULL, optional = FALSE, ..., table = "genes") {
    checked_result(x)[[match.arg(table, setdiff(names(x), "run"))]]
}

#' @export
as.data.frame.mcgfinder_cohorts <- function(x, row.names = NULL, optional = FALSE, ..., table = "genes") {
    parts <- lapply(x, as.data.frame, table = table)
    cbind(cohort = rep(names(x), vapply(parts, nrow, 0L)), do.call(rbind, unname(parts)))
}
# nolint end

#' @export
summary.mcgfinder_cohorts <- function(object, ...) attr(object, "tables")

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
    if (NROW(fit$subgroups) > 0) {
        return(fit$subgroups[c("component", "label", "n_samples", "stability")])
    }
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
#' @param result A result of [mcgfinder()] or [coca()]. `top_genes()` also takes many cohorts, and gives a list.
#' @param n How many genes. Without it, mCGfinder's significant genes or COCA's first 20.
#' @param gene_set For a COCA result of several sets, the name of one.
#' @param known For COCA, `FALSE` gives only new genes, and `TRUE` only those of the set.
#' @return `top_genes()`: gene names, the best first. `gene_scores()`: every gene's score, named and in decreasing
#'   order, as `fgsea::fgsea(stats = )` takes it. For mCGfinder that is -log10 of the cohort's own p-value, before
#'   the catalogue's and the network's weights, so give fgsea `scoreType = "pos"`. Of many sets, COCA keeps every
#'   gene's score for the best supported.
#' @examples
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' top_genes(fit)
#' head(gene_scores(fit))
#' @export
top_genes <- function(result, n = NULL, gene_set = NULL, known = c(TRUE, FALSE)) {
    if (inherits(result, "mcgfinder_cohorts")) return(lapply(result, top_genes, n))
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
    if (inherits(result, "mcgfinder_result")) {
        genes$score <- -log10(pmax(own_pvalues(genes), .Machine$double.xmin))
    } else if (nrow(genes) < result$run$n_genes) {
        genes <- result[["scores"]][result[["scores"]]$gene_set == genes$gene_set[1], ]
    }
    if (NROW(genes) == 0) {
        stop_input(
            "The result lists only this set's first genes, and enrichment on a cut ranking is wrong. ",
            "Run coca() on this set alone, or with `top` = \"all\"."
        )
    }
    sort(structure(genes$score, names = genes$gene), decreasing = TRUE)
}

# Weights put most p-values at 1, and would hand the network's gene sets back as findings. The paper preset has none.
own_pvalues <- function(genes) genes[[intersect(c("p_combined", "pvalue"), names(genes))[1]]]
