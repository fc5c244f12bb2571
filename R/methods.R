#' Find cancer driver genes
#'
#' mCGfinder tests each gene of a cohort against passenger mutations, finds the subgroups of tumours that carry the
#' drivers, and compares the drivers with each other. The result does not depend on the random seed.
#'
#' @param mutations A maftools `MAF`, a data frame with a MAF's columns, a dense or sparse matrix of genes by
#'   samples, or the paths of MAF files, of a folder or of an `.rds` file. A `MAF` brings its silent mutations, its
#'   whole cohort and its clinical data. Its copy-number rows are not tested, but show in the oncoplot. For
#'   `mcgfinder_cohorts()`: a named list of these, the paths of several files, or one data set with `by`.
#' @param ... Not used: the options that follow need their full names.
#' @return A [result][genesift_result]. That of `mcgfinder_cohorts()` is also a named list of the cohorts' results.
#' @references Xi J, Li A, Wang M (2017). Scientific Reports 7:2855. \doi{10.1038/s41598-017-03141-w}
#' @seealso [top_genes()], [add_subgroups()], [plot.mcgfinder_result()], [write_report()]
#' @examplesIf engine_status()$ready
#' set.seed(1)
#' cohort <- call_engine("evaluate.simulate_cohort", 100)
#' fit <- mcgfinder(cohort$mutations)
#' fit
#' top_genes(fit)
#' @name mcgfinder
NULL

#' Find the members of a pathway
#'
#' Coordinative component analysis (COCA) finds the direction over samples along which a set's known genes vary
#' together, and ranks every gene by its part in it. Call [set.seed()] first for a result that can be repeated.
#'
#' @param expression An `ExpressionSet`, `SummarizedExperiment`, `SingleCellExperiment`, `DGEList` or `EList`, a
#'   dense or sparse matrix or a data frame of genes by samples, or a path. Without `layer`, the assay is `logcounts`
#'   or `exprs` where there is one, and otherwise the first.
#' @param gene_sets The known genes: a character vector, a named list, a `GeneSet`, a `GeneSetCollection`, a long
#'   data frame, the path of a GMT file, or the name of a built-in Gene Ontology process.
#' @param drivers A result of [mcgfinder()]. Its driver genes are the known genes, unless `gene_sets` is given.
#' @param ... Not used: the options that follow need their full names.
#' @param rng The seed, to repeat a run of Python or the command line. Otherwise it follows [set.seed()].
#' @return A [result][genesift_result].
#' @references Wang C, Xuan J, Li H, Wang Y, Zhan M, Hoffman EP, Clarke R (2010). BMC Bioinformatics 11:162.
#'   \doi{10.1186/1471-2105-11-162}
#' @seealso [top_genes()], [gene_scores()], [add_scores()], [plot.coca_result()], [write_report()]
#' @examplesIf engine_status()$ready
#' set.seed(1)
#' values <- matrix(rnorm(500 * 30), 500, dimnames = list(paste0("gene", 1:500), paste0("sample", 1:30)))
#' values[1:40, ] <- values[1:40, ] + rep(rnorm(30), each = 40)
#' ranking <- coca(values, list(pathway = paste0("gene", 1:15)))
#' ranking
#' @name coca
NULL

#' Evaluate rankings, and run simple rivals
#'
#' The evaluations of both papers, for any tool's ranking, and the simple methods that the papers compare with.
#' `engine_options("evaluate.fisher")` lists the options of `"fisher"`, and likewise for the others.
#'
#' @param metric With known genes: `"fisher"`, `"cutoff_curve"`, `"precision_recall"`, `"roc"` or `"areas"`. With
#'   gene sets: `"over_representation"` or `"gsea"`. Between rankings: `"overlap"` or `"shared_genes"`.
#' @param rankings A result, genes with the best first, a named vector of scores, a data frame or a path, or a named
#'   list of any of these.
#' @param method For mutations: `"mutation_frequency"`, `"heat_diffusion"` or `"kernel_diffusion"`. For expression:
#'   `"variance"`, `"pca_correlation"` (with gene sets), `"fold_change"` or `"sam"` (with conditions), or
#'   `"time_course"` (with times).
#' @param data Mutations or expression, as for [mcgfinder()] and [coca()].
#' @param ... The known genes, gene sets, conditions or times, and then named options.
#' @return A data frame. That of `run_baseline()` is a ranking for `evaluate_ranking()`.
#' @examplesIf engine_status()$ready
#' set.seed(1)
#' cohort <- call_engine("evaluate.simulate_cohort", 100)
#' frequency <- run_baseline("mutation_frequency", cohort$mutations)
#' evaluate_ranking("areas", list(frequency = frequency), cohort$drivers$gene)
#' @export
evaluate_ranking <- function(metric, rankings, ...) {
    run_engine(paste0("evaluate.", metric), list(rankings, ...), c("table", "gene_sets"), draw_seed())
}

#' @rdname evaluate_ranking
#' @export
run_baseline <- function(method, data, ...) {
    run_engine(paste0("evaluate.", method), list(data, ...), c("table", "gene_sets"))
}

#' Write and read results
#'
#' `write_result()` writes the folder that the command line writes: the tables as TSV, `result.h5ad`, `run.json` and
#' `report.html`. `write_report()` writes the report alone, one page that works offline. To keep a result for R
#' only, [saveRDS()] is enough.
#'
#' @param result A [result][genesift_result].
#' @param folder The folder to write to. Its other files are left alone.
#' @param path For `write_report()`, the HTML file. For `read_result()`, a result's folder, its `result.h5ad`, or an
#'   `.rds` file, which is read without Python.
#' @param report Whether to write `report.html` too.
#' @param ... For many cohorts, `n_jobs`.
#' @return `read_result()`: the result. The others: the path, invisibly.
#' @examplesIf engine_status()$ready
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' folder <- write_result(fit, file.path(tempdir(), "drivers"), report = FALSE)
#' list.files(folder)
#' @export
write_result <- function(result, folder, report = TRUE, ...) {
    run_engine("write", list(result, folder, report = report, ...))
    invisible(folder)
}

#' @rdname write_result
#' @export
write_report <- function(result, path) {
    run_engine("write_report", list(result, path))
    invisible(path)
}

#' @rdname write_result
#' @export
read_result <- function(path) {
    if (!is_r_file(path)) return(run_engine("read_result", list(path)))
    checked_result(read_r_file(path, "result"), any_result)
}
