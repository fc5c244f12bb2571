test_that("every container of expression gives the matrix's ranking", {
    skip_if_not_installed("SingleCellExperiment")
    values <- planted()
    expected <- ranked(values, known)
    expect_true(all(expected$gene[1:30] %in% paste0("g", 1:40)))
    sparse <- Matrix::Matrix(values, sparse = TRUE)
    file <- withr::local_tempfile(fileext = ".RDS")
    saveRDS(Biobase::ExpressionSet(values), file)
    containers <- list(
        as.data.frame(values), sparse, methods::as(sparse, "TsparseMatrix"), Matrix::Matrix(values), file,
        SummarizedExperiment::SummarizedExperiment(list(values)),
        SummarizedExperiment::SummarizedExperiment(list(a = DelayedArray::DelayedArray(sparse))),
        SingleCellExperiment::SingleCellExperiment(list(counts = abs(values), logcounts = sparse))
    )
    for (container in containers) expect_equal(ranked(container, known), expected, tolerance = 1e-6)
})

test_that("row numbers are not taken for Entrez ids", {
    genes <- c("A1BG", "A2M", "NAT1", "NAT2", "AADAC", "AAMP")
    for (values in list(unname(planted()), Matrix::Matrix(unname(planted()), sparse = TRUE))) {
        expect_error(ranked(values, genes), "name", class = "genesift_input_error")
    }
})

test_that("genes_in speaks of the matrix as R has it", {
    for (values in list(planted(), Matrix::Matrix(planted(), sparse = TRUE))) {
        expect_equal(ranked(values, known, genes_in = "rows"), ranked(values, known))
        expect_equal(ranked(Matrix::t(values), known, genes_in = "columns"), ranked(values, known))
    }
})

test_that("a wide table of mutations loses only the columns that are not read", {
    rows <- cohort()$mutations
    rows$FILTER <- rep_len(c("PASS", "PASS", "common"), nrow(rows))
    wide <- cbind(rows, matrix(0, nrow(rows), 100, dimnames = list(NULL, paste0("extra", 1:100))))
    expect_false("extra1" %in% quietly(column_chooser(list())(names(wide), nrow(wide))))
    expect_identical(quietly(mcgfinder(wide, pass_only = TRUE))$genes, quietly(mcgfinder(rows, pass_only = TRUE))$genes)
})

test_that("an assay is chosen by layer, and gene names by gene_column", {
    skip_if_not_installed("SummarizedExperiment")
    values <- planted(paste0("probe", 1:300))
    experiment <- SummarizedExperiment::SummarizedExperiment(
        list(other = values^2, wanted = values),
        rowData = data.frame(symbol = paste0("g", 1:300)), colData = data.frame(group = rep(c("a", "b"), 12))
    )
    ranking <- quietly(coca(experiment, known, layer = "wanted", gene_column = "symbol", rng = 1))
    expect_equal(ranking$genes, ranked(planted(), known))
    expect_identical(as.character(ranking$clinical$group), experiment$group)
    expect_error(ranked(experiment, known, layer = "absent"), "other, wanted", class = "genesift_input_error")

    scored <- SummarizedExperiment::rowData(add_scores(experiment, ranking))
    expect_identical(scored$symbol[order(scored$coca_rank)], ranking$genes$gene)
    expect_identical(add_scores(experiment, ranking)$coca_activity, ranking$samples$activity)
    SummarizedExperiment::assay(experiment)[1, 1] <- Inf
    expect_error(ranked(experiment, known), "^The SummarizedExperiment", class = "genesift_input_error")
})

test_that("a DGEList and an EList bring their tables, and take the scores back", {
    skip_if_not_installed("edgeR")
    counts <- round(2^(planted(paste0("id", 1:300)) + 7))
    listed <- edgeR::DGEList(counts, group = rep(c("a", "b"), 12), genes = data.frame(symbol = paste0("g", 1:300)))
    voomed <- limma::voom(listed)
    for (pair in list(list(listed, counts), list(voomed, voomed$E))) {
        ranking <- quietly(coca(pair[[1]], known, gene_column = "symbol", rng = 1))
        expect_equal(ranking$genes, ranked(`rownames<-`(pair[[2]], listed$genes$symbol), known))
        expect_identical(as.character(ranking$clinical$group), rep(c("a", "b"), 12))
        scored <- add_scores(pair[[1]], ranking)
        expect_s4_class(scored, class(pair[[1]]))
        expect_identical(scored$genes$symbol[order(scored$genes$coca_rank)], ranking$genes$gene)
        expect_identical(c(scored$samples$coca_activity, scored$targets$coca_activity), ranking$samples$activity)
    }
    bare <- methods::new("EList", list(E = planted()))
    expect_identical(ncol(add_scores(bare, quietly(coca(bare, known)))$targets), 1L)
    said <- capture_messages(coca(edgeR::calcNormFactors(listed), known, gene_column = "symbol"))
    expect_match(said[1], "norm.factors")
})

test_that("every form of gene sets gives the same ranking", {
    skip_if_not_installed("GSEABase")
    set <- GSEABase::GeneSet(known, setName = "G1/S")
    gmt <- withr::local_tempfile(fileext = ".gmt", lines = paste(c("G1/S", "", known), collapse = "\t"))
    expected <- ranked(planted(), list("G1/S" = known))
    expect_identical(unique(expected$gene_set), "G1/S")
    forms <- list(set, GSEABase::GeneSetCollection(set), gmt, list("G1/S" = factor(known)))
    for (form in forms) expect_identical(ranked(planted(), form), expected)
    expect_identical(ranked(planted(), known)$gene[1:10], expected$gene[1:10])
    with_single <- quietly(coca(planted(), list(whole = known, single = "g1")))
    expect_identical(with_single$sets$n_known, c(15L, 1L))
})

test_that("NA is missing, while the name NA and other scripts are names", {
    genes <- c("NA", "g\u00e8ne", "\u57fa\u56e0", paste0("g", 4:300))
    values <- planted(genes)
    colnames(values)[1:2] <- c("NA", "\u00e9chantillon")
    values[5, 3] <- NA
    values[300, ] <- NA
    ranking <- quietly(coca(values, structure(list(genes[1:15]), names = "voie \u03b2")))
    expect_setequal(ranking$genes$gene[ranking$genes$known], genes[1:15])
    expect_false("g300" %in% ranking$genes$gene)
    expect_identical(ranking$samples$sample, colnames(values))
    expect_identical(ranking$sets$gene_set, "voie \u03b2")

    whole <- round(values * 100)
    expect_equal(ranked(`storage.mode<-`(whole, "integer"), genes[1:15]), ranked(whole, genes[1:15]))
})

test_that("conditions may be a named vector or a column", {
    skip_if_not_installed("Biobase")
    groups <- structure(rep(c("a", "b"), each = 12), names = colnames(planted()))
    eset <- Biobase::ExpressionSet(planted(), Biobase::AnnotatedDataFrame(data.frame(group = groups)))
    expect_equal(ranked(eset, known, conditions = "group"), ranked(planted(), known, conditions = rev(groups)))
    in_order <- quietly(coca(planted(), known, conditions = factor(unname(groups), c("b", "a"))))
    expect_identical(in_order$run$conditions, c("b", "a"))
})

test_that("dense, logical and sparse matrices of mutations agree, either way round", {
    rows <- cohort()$mutations
    dense <- unclass(table(as.character(rows$Hugo_Symbol), as.character(rows$Tumor_Sample_Barcode)) > 0) + 0
    expected <- quietly(mcgfinder(dense))$genes
    expect_equal(expected$n_mutated[1], sum(dense[expected$gene[1], ]))
    sparse <- Matrix::Matrix(dense, sparse = TRUE)
    for (form in list(dense > 0, t(dense), sparse, sparse > 0, Matrix::t(sparse))) {
        expect_equal(quietly(mcgfinder(form))$genes, expected)
    }
})

test_that("a MAF brings its silent rows, cohort and clinical data, and no copy number", {
    laml <- readRDS(shared_data("r-objects", "laml.rds"))
    fit <- quietly(mcgfinder(laml))
    expect_equal(fit$genes, quietly(mcgfinder(shared_data("formats", "tcga_laml.maf.gz")))$genes)
    expect_identical(nrow(fit$samples), 193L)
    expect_true("FAB_classification" %in% names(fit$clinical))

    gistic <- quietly(mcgfinder(shared_data("r-objects", "laml_gistic.rds")))
    expect_identical(nrow(gistic$samples), 200L)
    expect_identical(gistic$genes$n_mutated[match(fit$genes$gene, gistic$genes$gene)], fit$genes$n_mutated)
    rows <- gistic$account[gistic$account$input == "mutations" & gistic$account$unit == "rows", ]
    expect_identical(sum(rows$count), 28500L + 475L)
    expect_identical(rows$count[grepl("copy", rows$outcome)], 388L + 26380L)

    clinical <- attr(add_subgroups(laml, fit), "clinical.data")
    expected <- fit$samples$component[match(clinical$Tumor_Sample_Barcode, fit$samples$sample)]
    expect_identical(clinical$Subgroup, paste0("Subgroup_", expected))
    expect_identical(clinical$Subgroup_label, paste0(expected, ": ", fit$subgroups$label[expected]))
    expect_true(any(gistic$copy_number$gene == "TP53" & gistic$copy_number$variant_class == "Del"))
})

test_that("files of R objects that cannot be used say why", {
    file <- withr::local_tempfile(fileext = ".rda")
    one <- two <- planted()
    save(one, two, file = file)
    expect_error(coca(file, known), "holds 2 objects [(]one, two[)]", class = "genesift_input_error")
    writeLines("text", file)
    expect_error(coca(file, known), "could not be read by R", class = "genesift_input_error")
    expect_error(coca("absent.rds", known), "no file absent.rds", class = "genesift_input_error")
})
