#' Find cancer driver genes
#'
#' mCGfinder splits a cohort into subgroups of tumours, and scores each gene in each of them with the help of a
#' gene network. The result does not depend on the random seed.
#'
#' @param mutations A maftools `MAF`, a data frame with a MAF's columns, a dense or sparse matrix of genes by
#'   samples, or the paths of MAF files, of a folder or of an `.rds` file. A `MAF` brings its silent mutations, its
#'   whole cohort and its clinical data. Its copy-number rows are left out. For `mcgfinder_cohorts()`: a named
#'   list of these, the paths of several files, or one data set with the option `by`, the column that names each
#'   sample's cohort.
#' @param ... Named options, such as `preset = "paper"`, `network`, `samples`, `clinical` and `q_threshold`.
#'   `engine_options("mcgfinder")` lists them all, with their defaults.
#' @return A [result][genesift_result] with the tables `genes` (best first), `samples` (each sample's subgroup, in
#'   `component`), `components`, `mutations`, `edges`, `clinical` and `account`, and the record `run`.
#'   `mcgfinder_cohorts()` gives a named list of results.
#' @references Xi J, Li A, Wang M (2017). Scientific Reports 7:2855. \doi{10.1038/s41598-017-03141-w}
#' @seealso [top_genes()], [add_subgroups()], [plot.mcgfinder_result()], [write_report()]
#' @examplesIf engine_status()$ready
#' set.seed(1)
#' cohort <- call_engine("evaluate.simulate_cohort", 100)
#' fit <- mcgfinder(cohort$mutations)
#' fit
#' top_genes(fit)
#' @export
mcgfinder <- function(mutations, ...) {
    run_engine("mcgfinder", list(mutations, ...), "mutations")
}

#' @rdname mcgfinder
#' @export
mcgfinder_cohorts <- function(mutations, ...) {
    run_engine("mcgfinder_cohorts", list(mutations, ...), "mutations")
}

#' Find the members of a pathway
#'
#' Coordinative component analysis (COCA) finds the direction over samples along which a set's known genes vary
#' together, and ranks every gene by its part in it. Call [set.seed()] first for a result that can be repeated.
#'
#' @param expression An `ExpressionSet`, `SummarizedExperiment` or `SingleCellExperiment`, a dense or sparse matrix
#'   or a data frame of genes by samples, or a path. Without the option `layer`, the assay is `logcounts` or `exprs`
#'   where there is one, and otherwise the first.
#' @param gene_sets The known genes: a character vector, a named list, a `GeneSet`, a `GeneSetCollection`, a long
#'   data frame, the path of a GMT file, or the name of a built-in Gene Ontology process.
#' @param ... Named options, such as `preset = "paper"`, `top`, `conditions`, `layer`, and `gene_column`, the column
#'   of the feature data that holds gene names. `engine_options("coca")` lists them all, with their defaults. To
#'   repeat a run of Python or the command line, give its seed as `rng`.
#' @return A [result][genesift_result] with the tables `genes` (each set's best first), `sets`, `samples`,
#'   `profiles`, `clinical` and `account`, and the record `run`.
#' @references Wang C, Xuan J, Li H, Wang Y, Zhan M, Hoffman EP, Clarke R (2010). BMC Bioinformatics 11:162.
#'   \doi{10.1186/1471-2105-11-162}
#' @seealso [top_genes()], [gene_scores()], [add_scores()], [plot.coca_result()], [write_report()]
#' @examplesIf engine_status()$ready
#' set.seed(1)
#' values <- matrix(rnorm(500 * 30), 500, dimnames = list(paste0("gene", 1:500), paste0("sample", 1:30)))
#' values[1:40, ] <- values[1:40, ] + rep(rnorm(30), each = 40)
#' ranking <- coca(values, list(pathway = paste0("gene", 1:15)))
#' ranking
#' @export
coca <- function(expression, gene_sets, ...) {
    run_engine("coca", list(expression, gene_sets, ...), c("expression", "gene_sets"), draw_seed())
}

#' @rdname coca
#' @param drivers A result of [mcgfinder()]. Its driver genes are the known genes, unless `gene_sets` is given. With
#'   the option `subgroup`, its subgroups are the conditions; see `engine_options("join")`.
#' @export
coca_from_drivers <- function(drivers, expression, gene_sets = NULL, ...) {
    run_engine("join", list(drivers, expression, gene_sets, ...), c("table", "expression", "gene_sets"), draw_seed())
}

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
#' @param ... `report = FALSE` leaves the report out.
#' @return `read_result()`: the result. The others: the path, invisibly.
#' @examplesIf engine_status()$ready
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' folder <- write_result(fit, file.path(tempdir(), "drivers"), report = FALSE)
#' list.files(folder)
#' @export
write_result <- function(result, folder, ...) {
    run_engine("write", list(checked_result(result), folder, ...))
    invisible(folder)
}

#' @rdname write_result
#' @export
write_report <- function(result, path) {
    run_engine("write_report", list(checked_result(result), path))
    invisible(path)
}

#' @rdname write_result
#' @export
read_result <- function(path) {
    if (is_r_file(path)) checked_result(read_r_file(path, "result")) else run_engine("read_result", list(path))
}
