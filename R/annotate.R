#' Put a result back into its data
#'
#' `add_subgroups()` adds mCGfinder's subgroups to a `MAF`'s clinical data, where `maftools::oncoplot()` finds them
#' as a track and `maftools::getClinicalData()` gives them for `maftools::mafSurvival()`, or to a data frame
#' with the column `Tumor_Sample_Barcode`. A second column, `Subgroup_label`, has what marks each subgroup.
#' `add_scores()` adds a result's gene columns to `fData()`, `rowData()` or `$genes`, and COCA's activity of the set
#' to `pData()`, `colData()`, `$samples` or `$targets`.
#'
#' @param x For `add_subgroups()`, a `MAF` or a data frame. For `add_scores()`, an `ExpressionSet`, a
#'   `SummarizedExperiment`, a `DGEList` or an `EList`.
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
    components <- result$samples$component[matched(x[["Tumor_Sample_Barcode"]], result$samples$sample, "samples")]
    # Words, because maftools draws numbers on a continuous scale.
    x[[column]] <- ifelse(is.na(components), NA, paste0("Subgroup_", components))
    x[[paste0(column, "_label")]] <- subgroup_names(result)[components]
    x
}

# By component. Only the default preset has labels.
subgroup_names <- function(fit) {
    numbers <- seq_len(max(fit$samples$component))
    if (NROW(fit$subgroups) == 0) return(paste("Subgroup", numbers))
    paste0(numbers, ": ", fit$subgroups$label[match(numbers, fit$subgroups$component)])
}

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
    if (!is_container(x)) stop_input("`x` must be an ExpressionSet, a SummarizedExperiment, a DGEList or an EList.")
    features <- annotation_of(x, 1)
    if (is.null(gene_column)) gene_column <- result$run$parameters[["gene_column"]]
    if (!is.null(gene_column) && !gene_column %in% names(features)) {
        stop_input("`x` has no feature column ", gene_column, ". Name the column of gene names as `gene_column`.")
    }
    rows <- matched(if (is.null(gene_column)) rownames(x) else features[[gene_column]], genes$gene, "genes")
    for (name in setdiff(names(genes), c("gene_set", "gene"))) features[[paste0(prefix, name)]] <- genes[[name]][rows]
    x <- with_annotation(x, 1, features)
    activity <- result$samples[result$samples[["gene_set"]] %in% genes[["gene_set"]][1], ]
    columns <- match(if (is.null(colnames(x))) seq_len(ncol(x)) else colnames(x), activity$sample)
    if (all(is.na(columns))) return(x)
    with_annotation(x, 2, `[[<-`(annotation_of(x, 2), paste0(prefix, "activity"), value = activity$activity[columns]))
}

# The table of a container's genes (margin 1) or samples (margin 2).
annotation_of <- function(x, margin) {
    if (is_eset(x)) return(c(Biobase::fData, Biobase::pData)[[margin]](x))
    if (is_experiment(x)) return(c(SummarizedExperiment::rowData, SummarizedExperiment::colData)[[margin]](x))
    table <- x[[limma_tables(x)[margin]]]
    if (is.null(table)) data.frame(row.names = seq_len(dim(x)[margin])) else table
}

with_annotation <- function(x, margin, value) {
    if (is_limma_list(x)) return(`[[<-`(x, limma_tables(x)[margin], value = value))
    if (is_eset(x)) return(c(Biobase::`fData<-`, Biobase::`pData<-`)[[margin]](x, value))
    c(SummarizedExperiment::`rowData<-`, SummarizedExperiment::`colData<-`)[[margin]](x, value = value)
}
