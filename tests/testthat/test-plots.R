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
        expect_true(fit$genes$gene[1] %in% figure_text(fit, type, use_maftools = FALSE))
        expect_true(fit$genes$gene[1] %in% figure_text(fit, type, n = 1))
        expect_match(figure_text(none, type, use_maftools = FALSE), "No gene at q < 0.05", all = FALSE)
    }
})

test_that("the oncoplot shows tracks, and counts only the samples that were sequenced", {
    fit <- stored_result("mcgfinder")
    fit$samples <- data.frame(sample = letters[1:10], component = rep(1:2, 5))
    fit$mutations <- data.frame(
        gene = fit$genes$gene[1], sample = c("a", "a", "b", letters[6:10]),
        variant_class = c("Missense_Mutation", "Splice_Site", "Missense_Mutation", rep("Not sequenced", 5))
    )
    fit$clinical <- data.frame(sample = letters[10:1], age = 41:50, sex = c("female", NA))
    text <- figure_text(fit, clinical = c("age", "sex"))
    expect_true(all(c("40%", "Several", "Not sequenced", "age", "female") %in% text))
    expect_error(figure_text(fit, clinical = "stage"), "They have: age, sex", class = "genesift_input_error")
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
