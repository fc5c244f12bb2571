# The text that a figure shows, read from an uncompressed PDF. The device's settings must be left as they were.
figure_text <- function(...) {
    path <- withr::local_tempfile(fileext = ".pdf")
    withr::with_pdf(path, compress = FALSE, useKerning = FALSE, {
        before <- graphics::par("mar", "las", "bty")
        plot(...)
        expect_identical(graphics::par("mar", "las", "bty"), before)
    })
    lines <- grep(" Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
    sub("^[^(]*[(](.*)[)] Tj$", "\\1", lines)
}

test_that("each figure of drivers names the best gene, also where none is significant", {
    fit <- stored_result("mcgfinder")
    none <- fit
    none$genes$significant <- FALSE
    for (type in c("oncoplot", "observed_expected", "qq", "network")) {
        expect_true(fit$genes$gene[1] %in% figure_text(fit, type))
        expect_true(fit$genes$gene[1] %in% figure_text(fit, type, n = 1))
        expect_match(figure_text(none, type), "No gene at q < 0.05", all = FALSE)
    }
})

small_fit <- local({
    fit <- stored_result("mcgfinder")
    fit$samples <- data.frame(sample = letters[1:10], component = rep(1:2, 5), n_mutated_genes = 11:20)
    fit$subgroups <- data.frame(component = 1:2, label = c("A", "no A"))
    fit$genes$gene[1:2] <- c("A", "B")
    fit$mutations <- data.frame(
        gene = c(rep("A", 8), "B"), sample = c("a", "a", "b", letters[6:10], "c"),
        variant_class = c("Missense_Mutation", "Splice_Site", "Missense_Mutation", rep("Not sequenced", 5), "Mutated")
    )
    fit$copy_number <- data.frame(gene = "B", sample = "d", variant_class = "Amp")
    fit$clinical <- data.frame(sample = letters[10:1], age = 41:50, sex = c("male", NA, "female", "male", "male"))
    fit
})

test_that("the oncoplot shows tracks and copy number, and counts only the samples that were sequenced", {
    text <- figure_text(small_fit, clinical = c("age", "sex"))
    expect_true(all(c("40%", "10%", "Several kinds", "Not sequenced", "Gain", "2: no A", "Burden, 0 to 20") %in% text))
    expect_identical(intersect(text, c("male", "female")), c("female", "male"))
    small_fit$genes$significant[2] <- FALSE
    expect_match(figure_text(small_fit, genes = c("A", "B")), "of the 2 shown, 1 among them", all = FALSE)
    expect_error(figure_text(small_fit, clinical = "stage"), "They have: age, sex", class = "genesift_input_error")
    expect_error(figure_text(small_fit, genes = c("A", "C")), "For C, give your MAF", class = "genesift_input_error")
})

test_that("maftools is handed the result's numbers and colours, and the user's arguments", {
    # A stand-in of that name, which keeps what it is given.
    library <- withr::local_tempdir()
    source <- file.path(withr::local_tempdir(), "maftools")
    dir.create(file.path(source, "R"), recursive = TRUE)
    writeLines(c("Package: maftools", "Version: 0.0"), file.path(source, "DESCRIPTION"))
    writeLines("export(MAF, oncoplot)", file.path(source, "NAMESPACE"))
    code <- c("MAF <- function(nonSyn, ...) nonSyn", "oncoplot <- function(...) options(got = list(...))")
    writeLines(code, file.path(source, "R", "code.R"))
    processx::run(file.path(R.home("bin"), "R"), c("CMD", "INSTALL", "--no-test-load", "-l", library, source))
    loadNamespace("maftools", library)
    withr::defer(unloadNamespace("maftools"))
    handed <- function(...) {
        withr::local_options(got = NULL)
        figure_text(small_fit, use_maftools = TRUE, ...)
        getOption("got")
    }

    expect_error(figure_text(small_fit, fontSize = 2), "unsequenced genes", class = "genesift_input_error")
    got <- handed(clinical = "sex")
    expect_identical(got$genes, c("A", "B"))
    expect_identical(levels(got$maf$Tumor_Sample_Barcode), letters[1:10])
    expect_identical(as.character(got$maf$Variant_Type), c(rep("Unknown", 4), "CNV"))
    expect_identical(got$colors[["Amp"]], palette_of("copy number")[["Gain"]])
    expect_identical(got$topBarData[[2]], 11:20)
    expect_identical(got$sampleOrder[1:3], c("a", "c", "e"))
    expect_identical(levels(got$annotationDat$sex), c("female", "male", "unknown"))
    expect_length(intersect(got$annotationColor$Subgroup, got$annotationColor$sex), 0)

    got <- handed(clinicalFeatures = "sex", sortByAnnotation = TRUE, colors = c(Amp = "red"), fontSize = 2)
    expect_identical(got$clinicalFeatures, c("sex", "Subgroup"))
    expect_identical(got$colors[c("Amp", "Splice_Site")], c(Amp = "red", Splice_Site = ink[["pink"]]))
    expect_identical(got$fontSize, 2)
    expect_null(got$sampleOrder)
    expect_null(handed(maf = "mine", pathways = "sigpw")$genes)
})

test_that("every figure of the engine is drawn, or saved", {
    rows <- cohort()$mutations
    samples <- unique(as.character(rows$Tumor_Sample_Barcode))
    clinical <- data.frame(sample = samples, arm = rep_len(c("a", "b"), length(samples)))
    fit <- quietly(mcgfinder(rows, clinical = clinical, groups = "arm"))
    ranking <- quietly(coca(planted(), known))
    for (type in engine_figures) {
        path <- withr::local_tempfile(fileext = ".svg")
        result <- if (type %in% eval(formals(plot.coca_result)$type)) ranking else fit
        plot(result, type, gene = if (type == "lollipop") fit$residues$gene[1], file = path)
        expect_match(readLines(path, 5), "<svg", all = FALSE)
    }
    path <- withr::local_tempfile(fileext = ".pdf")
    withr::with_pdf(path, plot(fit, "pairs", n = 5), width = 3, height = 3)
    expect_match(readLines(path, warn = FALSE), "/Width 900|/Height 900", all = FALSE, useBytes = TRUE)
    expect_error(plot(fit, "pie"), "The figures are: .*pairs", class = "genesift_input_error")
})

test_that("each figure of a pathway is drawn", {
    ranking <- stored_result("coca")
    best <- summary(ranking)$groups$gene_set[1]
    first <- top_genes(ranking, 1, best)
    expect_true(all(c(best, first, "Known") %in% figure_text(ranking)))
    expect_true(all(c(best, first) %in% figure_text(ranking, "heatmap")))
    expect_true(all(ranking$sets$gene_set %in% figure_text(ranking, "gene_sets")))
    expect_true(ranking$samples$sample[1] %in% figure_text(ranking, "direction"))
    expect_true("hours" %in% figure_text(ranking, "direction", by = "hours"))
    expect_true("treated" %in% figure_text(ranking, "direction", by = "group"))
    expect_error(figure_text(ranking, gene_set = "absent"), "Name one ranked set", class = "genesift_input_error")
})

test_that("two conditions and the paper preset are drawn", {
    groups <- structure(rep(c("before", "after"), each = 12), names = colnames(planted()))
    ranking <- quietly(coca(planted(), list(set = known), conditions = groups, preset = "paper", n_bootstraps = 5))
    for (type in c("direction", "heatmap")) expect_true(all(c("before", "after") %in% figure_text(ranking, type)))
})
