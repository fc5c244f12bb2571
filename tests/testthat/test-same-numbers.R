# R is given the objects. The command line is given text files written here, so the extractor has no part in
# the expected numbers. tests/python/test_bridge_objects.py holds Python equal to the command line.

write_text_table <- function(table) {
    path <- tempfile(fileext = ".tsv")
    text <- lapply(table, function(column) if (is.double(column)) sprintf("%.17g", column) else as.character(column))
    utils::write.table(list2DF(text), path, sep = "\t", quote = FALSE, row.names = FALSE)
    path
}

# All in one process, whose start costs more than the runs.
command_line <- function(commands) {
    folders <- replicate(length(commands), tempfile())
    lines <- Map(function(words, out) paste(c(words, "-o", out, "--no-report"), collapse = "\t"), commands, folders)
    code <- paste(
        "import sys; sys.path[0] = sys.argv[1]; from genesift.cli import genesift",
        "for line in sys.argv[2:]: genesift(line.split('\\t'), standalone_mode=False)",
        sep = "\n"
    )
    processx::run(engine_status()$python, c("-c", code, session$folder, unlist(lines)))
    lapply(file.path(folders, "genes.tsv"), utils::read.delim, na.strings = "", quote = "\"")
}

expect_same_genes <- function(result, expected, columns) {
    expect_identical(names(as.data.frame(result)), names(expected))
    flags <- intersect(c("significant", "known"), columns)
    expected[flags] <- lapply(expected[flags], as.logical)
    expect_equal(as.data.frame(result)[columns], expected[columns], tolerance = 1e-5)
}

test_that("mCGfinder gives the command line's numbers on real MAF objects", {
    runs <- expand.grid(file = c("laml.rds", "laml_gistic.rds", "uvm_mc3.RDs"), preset = c("default", "paper"))
    mafs <- lapply(shared_data("r-objects", runs$file), readRDS)
    commands <- Map(function(maf, preset) {
        parts <- lapply(list(maf@data, maf@maf.silent), function(part) list2DF(as.list(part)))
        columns <- unique(names(parts[[2]]))
        rows <- rbind(parts[[1]][parts[[1]]$Variant_Type != "CNV", columns], parts[[2]][columns])
        samples <- tempfile(fileext = ".txt")
        writeLines(levels(maf@data$Tumor_Sample_Barcode), samples)
        c("mcgfinder", write_text_table(rows), "--samples", samples, "--preset", preset)
    }, mafs, as.character(runs$preset))
    expected <- command_line(commands)
    for (i in seq_along(mafs)) {
        fit <- quietly(mcgfinder(mafs[[i]], preset = as.character(runs$preset[i])))
        expect_same_genes(fit, expected[[i]], c("gene", "rank", "significant", "n_mutated", "pvalue", "qvalue"))
        expect_equal(log(fit$genes$pvalue + 1e-300), log(expected[[i]]$pvalue + 1e-300), tolerance = 1e-9)
    }
})

test_that("COCA gives the command line's numbers on real containers", {
    skip_if_not_installed("ALL")
    skip_if_not_installed("SummarizedExperiment")
    loaded <- new.env()
    load(shared_data("r-objects", "eset_rebuilt.rda"), loaded)
    utils::data("ALL", package = "ALL", envir = loaded)
    objects <- c(as.list(loaded), lapply(shared_data("r-objects", c("eset.rds", "se.rds", "se_sparse.rds")), readRDS))
    runs <- list()
    for (object in objects) {
        is_eset <- methods::is(object, "ExpressionSet")
        values <- as.matrix(if (is_eset) Biobase::exprs(object) else SummarizedExperiment::assay(object))
        genes <- rownames(values)[order(-apply(values, 1, stats::sd))[1:20]]
        gmt <- tempfile(fileext = ".gmt")
        writeLines(paste(c("variable", "", genes), collapse = "\t"), gmt)
        table <- write_text_table(data.frame(gene = rownames(values), values, check.names = FALSE))
        for (preset in c("default", "paper")) {
            command <- c("coca", table, "--gene-sets", gmt, "--preset", preset, "--seed", "7")
            runs <- c(runs, list(list(object = object, genes = genes, preset = preset, command = command)))
        }
    }
    expected <- command_line(lapply(runs, `[[`, "command"))
    for (i in seq_along(runs)) {
        ranking <- quietly(coca(runs[[i]]$object, list(variable = runs[[i]]$genes), preset = runs[[i]]$preset, rng = 7))
        expect_same_genes(ranking, expected[[i]], c("gene", "rank", "known", "score", "participation"))
    }
})
