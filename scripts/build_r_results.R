# Make the small results in inst/extdata, from simulated data: Rscript scripts/build_r_results.R
# Their names carry the format version. A file that is there is kept, since it stands for what users have saved.

library(genesift)

keep <- function(result) {
    path <- file.path("inst", "extdata", paste0(result$run$method, "-v", result$run$format_version, ".rds"))
    if (!file.exists(path)) saveRDS(result, path, compress = "xz")
}

set.seed(1)
genes <- paste0("gene", 1:300)
tumours <- paste0("tumour", 1:100)
lengths <- round(rlnorm(300, 7.3, 0.5))
drivers <- c(rep(genes[1:3], c(45, 30, 15)), rep(genes[4:6], c(35, 25, 12)))
rows <- data.frame(
    Hugo_Symbol = c(drivers, sample(genes, 800, TRUE, lengths)),
    Tumor_Sample_Barcode = tumours[c(sample(1:55, 90, TRUE), sample(56:100, 72, TRUE), sample(100, 800, TRUE))],
    Variant_Classification = sample(c("Missense_Mutation", "Nonsense_Mutation", "Splice_Site"), 962, TRUE, c(18, 1, 1))
)
rows$Variant_Type <- "SNP"
rows$HGVSp_Short <- paste0("p.R", ifelse(rows$Hugo_Symbol == genes[1], 132, sample(400, 962, TRUE)), "H")
rows <- rbind(rows, setNames(data.frame(genes[2], tumours[60:64], "Del", "CNV", ""), names(rows)))
clinical <- data.frame(sample = tumours, site = rep(c("left", "right"), c(50, 50)), age = round(rnorm(100, 60, 10)))
network <- data.frame(a = genes[c(1, 1, 4, 4, sample(300, 600, TRUE))], b = genes[c(2, 3, 5, 6, rep(1:300, 2))])
rates <- data.frame(gene = genes, length = lengths)
keep(mcgfinder(rows, network = network, gene_rates = rates, clinical = clinical, groups = "site"))

samples <- data.frame(hours = rep(0:5 * 12, 4), group = rep(c("control", "treated"), each = 12))
rownames(samples) <- paste0("sample", 1:24)
values <- matrix(rnorm(300 * 24), 300, dimnames = list(genes, rownames(samples)))
values[1:40, ] <- values[1:40, ] + rep(samples$hours / 15, each = 40)
eset <- Biobase::ExpressionSet(values, Biobase::AnnotatedDataFrame(samples))
keep(coca(eset, list(rising = genes[1:15], random = genes[101:115]), top = 60))
