#' Put a result back into its data
#'
#' `add_subgroups()` adds mCGfinder's subgroups to a `MAF`'s clinical data, where `maftools::oncoplot()` finds them
#' as a track and `maftools::getClinicalData()` gives them for `maftools::mafSurvival()`, or to a data frame
#' with the column `Tumor_Sample_Barcode`. `add_scores()` adds a result's gene columns to `fData()` or
#' `rowData()`.
#'
#' @param x For `add_subgroups()`, a `MAF` or a data frame. For `add_scores()`, an `ExpressionSet` or a
#'   `SummarizedExperiment`.
#' @param result A result of [mcgfinder()], or for `add_scores()` also of [coca()].
#' @param column The name of the new column.
#' @param gene_set For a COCA result of several sets, the name of one.
#' @param gene_column The feature column that holds gene names, if not the one that [coca()] was given. Without
#'   either, the row names do.
#' @param prefix The start of the new columns' names.
#' @return A copy of `x`. Samples and genes that the result does not list get `NA`. COCA lists every gene with
#'   `top = "all"`. Each probe of a gene gets that gene's values.
#' @examples
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' head(add_subgroups(data.frame(Tumor_Sample_Barcode = fit$samples$sample), fit))
#' @export
add_subgroups <- function(x, result, column = "Subgroup") {
    checked_result(result, "mcgfinder_result")
    if (is_maf(x)) {
        return(`attr<-`(x, "clinical.data", add_subgroups(attr(x, "clinical.data"), result, column)))
    }
    if (isS4(x) || !is.data.frame(x) || is.null(x[["Tumor_Sample_Barcode"]])) {
        stop_input("`x` must be a MAF, or a data frame with the column Tumor_Sample_Barcode.")
    }
    rows <- matched(x[["Tumor_Sample_Barcode"]], result$samples$sample, "samples")
    x[[column]] <- subgroup_labels(result$samples$component)[rows]
    x
}

# Words, because maftools draws numbers on a continuous scale.
subgroup_labels <- function(components) paste0("Subgroup_", components)

matched <- function(wanted, among, unit) {
    rows <- match(as.character(wanted), among)
    if (all(is.na(rows))) {
        stop_input(
            "None of the ", unit, " of `x` (", toString(wanted, width = 50), ") is in the result (",
            toString(among, width = 50), ").", if (unit == "genes") " Name the column of gene names as `gene_column`."
        )
    }
    rows
}

#' @rdname add_subgroups
#' @export
add_scores <- function(x, result, gene_set = NULL, gene_column = NULL, prefix = paste0(result$run$method, "_")) {
    genes <- ranked_genes(result, gene_set)
    if (!is_eset(x) && !is_experiment(x)) stop_input("`x` must be an ExpressionSet or a SummarizedExperiment.")
    features <- if (is_eset(x)) Biobase::fData(x) else SummarizedExperiment::rowData(x)
    if (is.null(gene_column)) gene_column <- result$run$parameters[["gene_column"]]
    if (!is.null(gene_column) && !gene_column %in% names(features)) {
        stop_input("`x` has no feature column ", gene_column, ". Name the column of gene names as `gene_column`.")
    }
    rows <- matched(if (is.null(gene_column)) rownames(features) else features[[gene_column]], genes$gene, "genes")
    for (name in setdiff(names(genes), c("gene_set", "gene"))) features[[paste0(prefix, name)]] <- genes[[name]][rows]
    if (is_eset(x)) Biobase::`fData<-`(x, features) else SummarizedExperiment::`rowData<-`(x, value = features)
}
