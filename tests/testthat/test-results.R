test_that("stored results open, print and plot in a session that starts no Python", {
    said <- run_r(quote({
        grDevices::pdf(NULL)
        for (file in list.files(system.file("extdata", package = "genesift"), "-v[0-9]+[.]rds$", full.names = TRUE)) {
            result <- readRDS(file)
            print(result)
            print(summary(result))
            plot(result)
            cat("<", result$run$method, result$run$format_version, length(top_genes(result, 3, "rising")), ">\n")
        }
        cat("reticulate:", isNamespaceLoaded("reticulate"), "\n")
    }), c(RETICULATE_PYTHON = "/no/python"))
    for (version in seq_len(format_version)) {
        expect_match(said, sprintf("COCA, default.*< coca %1$d 3 >.*mCGfinder, def.*< mcgfinder %1$d 3 >", version))
    }
    expect_match(said, "reticulate: FALSE")
})

test_that("a result of a later format is refused", {
    fit <- stored_result("mcgfinder")
    fit$run$format_version <- 99L
    expect_error(top_genes(fit), "format 99.*Update genesift", class = "genesift_input_error")
    expect_error(quietly(evaluate_ranking("areas", fit, "TP53")), "99", class = "genesift_input_error")
})

test_that("a result goes back to the engine unchanged", {
    fit <- quietly(mcgfinder(cohort()$mutations))
    expect_identical(echo(fit), fit)
    ranking <- quietly(coca(planted(), known))
    expect_identical(echo(ranking), ranking)
})

test_that("the folder and the report are written from R, of every stored result", {
    for (file in list.files(system.file("extdata", package = "genesift"), full.names = TRUE)) {
        result <- read_result(file)
        folder <- quietly(write_result(result, withr::local_tempdir(), report = FALSE))
        expect_true(all(c("genes.tsv", "run.json", "result.h5ad") %in% list.files(folder)))
        expect_equal(quietly(read_result(folder))$genes, result$genes)
        report <- quietly(write_report(result, file.path(folder, "page.html")))
        expect_match(readLines(report, warn = FALSE), result$genes$gene[1], fixed = TRUE, all = FALSE)
    }
    expect_error(quietly(write_result(result, file.path(report, "inside"))), class = "genesift_error")
})

test_that("top_genes and gene_scores follow the tables", {
    fit <- stored_result("mcgfinder")
    expect_identical(top_genes(fit), fit$genes$gene[fit$genes$qvalue < 0.05])
    expect_identical(top_genes(fit, 2), fit$genes$gene[1:2])
    expect_equal(unname(gene_scores(fit)[fit$genes$gene[20]]), -log10(fit$genes$p_combined[20]))
    expect_error(top_genes(fit, "two"), "`n`", class = "genesift_input_error")
    expect_error(top_genes(fit$genes), "A result of", class = "genesift_input_error")

    ranking <- quietly(coca(planted(), list(a = known, b = paste0("g", 101:115)), top = "all"))
    expect_true(all(top_genes(ranking, 10, "a", known = FALSE) %in% paste0("g", 16:40)))
    expect_identical(names(gene_scores(ranking, "a")), top_genes(ranking, Inf, "a"))
    expect_error(top_genes(ranking), "`gene_set`: a, b", class = "genesift_input_error")
    cut <- quietly(coca(planted(), list(a = known, b = paste0("g", 101:115)), top = 50, rng = ranking$run$seed))
    expect_identical(gene_scores(cut, "b"), gene_scores(ranking, "b"))
    expect_error(gene_scores(stored_result("coca"), "rising"), "cut ranking", class = "genesift_input_error")
})

test_that("scores go into fData by name", {
    skip_if_not_installed("Biobase")
    ranking <- quietly(coca(planted(), known, top = 50))
    scored <- add_scores(Biobase::ExpressionSet(planted()[300:1, 24:1]), ranking)
    expect_identical(scored$coca_activity, rev(ranking$samples$activity))
    features <- Biobase::fData(scored)
    expect_identical(features[ranking$genes$gene, "coca_score"], ranking$genes$score)
    expect_identical(sum(is.na(features$coca_score)), 250L)
    other <- Biobase::ExpressionSet(planted(paste0("probe", 1:300)))
    expect_error(add_scores(other, ranking), "`gene_column`", class = "genesift_input_error")
})

test_that("evaluations and rivals are reached from R", {
    truth <- cohort()$drivers$gene
    frequency <- quietly(run_baseline("mutation_frequency", cohort()$mutations))
    fit <- quietly(mcgfinder(cohort()$mutations))
    areas <- quietly(evaluate_ranking("areas", list(ours = fit, rival = frequency), truth))
    expect_identical(as.character(areas$ranking), c("ours", "rival"))
    variance <- quietly(run_baseline("variance", planted()))
    expect_identical(variance$gene[1], names(which.max(apply(planted(), 1, stats::var))))
})

test_that("drivers become COCA's known genes", {
    fit <- quietly(mcgfinder(cohort()$mutations))
    drivers <- top_genes(fit)
    values <- planted(c(drivers, paste0("g", seq_len(300 - length(drivers)))))
    colnames(values) <- fit$samples$sample[1:24]
    genes <- quietly(coca_from_drivers(fit, values))$genes
    expect_setequal(genes$gene[genes$known], drivers)
})

test_that("many cohorts in one call give each cohort's own result", {
    rows <- cohort()$mutations
    halves <- lapply(split(rows, as.integer(factor(rows$Tumor_Sample_Barcode)) %% 2), droplevels)
    fits <- quietly(mcgfinder_cohorts(halves, preset = "paper", n_jobs = 2))
    expect_named(fits, c("0", "1"))
    expect_equal(fits[["1"]]$genes, quietly(mcgfinder(halves[["1"]], preset = "paper"))$genes)
})

test_that("many cohorts are one result, which prints, tabulates, plots and writes", {
    rows <- cohort()$mutations
    halves <- lapply(split(rows, as.integer(factor(rows$Tumor_Sample_Barcode)) %% 2), droplevels)
    fits <- quietly(mcgfinder_cohorts(list(a = halves[[1]], b = halves[[2]], lost = "absent.maf"), n_jobs = 1))
    expect_output(print(fits), "2 cohorts.*failed")
    expect_identical(summary(fits)$cohorts$cohort, c("a", "b", "lost"))
    samples <- as.data.frame(fits, table = "samples")
    expect_identical(samples$sample[samples$cohort == "b"], fits$b$samples$sample)
    expect_identical(top_genes(fits), list(a = top_genes(fits$a), b = top_genes(fits$b)))
    folder <- quietly(write_result(fits, withr::local_tempdir(), report = FALSE, n_jobs = 1))
    expect_equal(summary(quietly(read_result(folder))), summary(fits))
    plot(fits, file = file.path(folder, "groups.png"))
    expect_gt(file.size(file.path(folder, "groups.png")), 1000)
})
