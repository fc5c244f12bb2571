# Make the small results in inst/extdata, from simulated data: Rscript scripts/build_r_results.R
# Their names carry the format version. A file that is there is kept, since it stands for what users have saved.

library(genesift)

keep <- function(result) {
    path <- file.path("inst", "extdata", paste0(result$run$method, "-v", result$run$format_version, ".rds"))
    if (!file.exists(path)) saveRDS(result, path, compress = "xz")
}

set.seed(1)
rows <- call_engine("evaluate.simulate_cohort", 120)$mutations
keep(mcgfinder(rows))

samples <- data.frame(hours = rep(0:5 * 12, 4), group = rep(c("control", "treated"), each = 12))
rownames(samples) <- paste0("sample", 1:24)
values <- matrix(rnorm(300 * 24), 300, dimnames = list(paste0("gene", 1:300), rownames(samples)))
values[1:40, ] <- values[1:40, ] + rep(samples$hours / 15, each = 40)
eset <- Biobase::ExpressionSet(values, Biobase::AnnotatedDataFrame(samples))
keep(coca(eset, list(rising = paste0("gene", 1:15), random = paste0("gene", 101:115)), top = 60))
