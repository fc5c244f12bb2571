# The one extractor for R's containers, used by the R package and from Python. It makes the records that
# incoming.py reads.
#
# S4 objects are known by their slots and read with attr(): inherits(), length() and dispatch all fail on an
# object whose package is not installed.

stop_as <- function(type, text, ...) {
    stop(errorCondition(text, ..., class = c(paste0("genesift_", type, "_error"), "genesift_error")))
}

stop_input <- function(...) stop_as("input", paste0(...))

need_package <- function(package, purpose) {
    if (!requireNamespace(package, quietly = TRUE)) {
        stop_input(purpose, " needs the R package ", package, ". Run BiocManager::install(\"", package, "\").")
    }
}

has_slots <- function(x, ...) isS4(x) && all(c(...) %in% names(attributes(x)))
is_maf <- function(x) has_slots(x, "data", "maf.silent")
is_eset <- function(x) has_slots(x, "assayData", "phenoData")
is_experiment <- function(x) has_slots(x, "assays", "colData")
is_limma_list <- function(x) isS4(x) && any(c("DGEList", "EList", "EListRaw") %in% class(x))
is_container <- function(x) is_eset(x) || is_experiment(x) || is_limma_list(x)
is_gene_set <- function(x) has_slots(x, "geneIds", "setName")
is_r_file <- function(x) is.character(x) && is.null(dim(x)) && any(grepl("[.](rds|rda|rdata)$", x, ignore.case = TRUE))

# `what` is the part that the object plays. `layer` is the only assay wanted, "" for the default one, or NULL
# for all. `choose_columns(header, n_rows)` gives the columns of a table of mutations that are worth sending.
extract <- function(x, what = "table", layer = NULL, choose_columns = function(header, n_rows) header) {
    again <- function(item, role = what) extract(item, role, layer, choose_columns)
    is_plain <- typeof(x) %in% wire_types[2:5]
    first_case(
        is.null(x), NULL,
        is_maf(x), extract_maf(x, choose_columns),
        is_eset(x), extract_eset(x, layer),
        is_experiment(x), extract_experiment(x, layer),
        is_limma_list(x), extract_limma_list(x, layer),
        is_gene_set(x), again(list(x)),
        isS4(x), extract_other_s4(x, again),
        inherits(x, "genesift_result"),
        record("result", run = extract_plain(x$run), tables = again(unclass(x)[names(x) != "run"])),
        inherits(x, "mcgfinder_cohorts"), record("cohorts", results = again(c(x)), tables = again(attr(x, "tables"))),
        is.data.frame(x), extract_table(x, if (what == "mutations") choose_columns(names(x), nrow(x))),
        is.list(x), extract_list(x, what, again),
        !is_plain || length(dim(x)) > 2, refuse_class(x),
        is.matrix(x), extract_matrix(x),
        # A long vector is of genes or samples, and not worth searching.
        length(x) <= 1000 && is_r_file(x), extract_files(x, what, again),
        TRUE, extract_vector(x)
    )
}

# Tests and values in turn. Only the value after the first true test is evaluated.
first_case <- function(...) for (i in seq(1, ...length(), 2)) if (...elt(i)) return(...elt(i + 1))

refuse_class <- function(x) {
    stop_input(
        "An object of class ", class(x)[1], " cannot be used. Give a MAF, an ExpressionSet, a SummarizedExperiment, ",
        "a DGEList, an EList, a data.frame, a matrix, a list, a vector or a path."
    )
}

extract_other_s4 <- function(x, again) {
    if (typeof(x) == "list") return(again(`attributes<-`(asS4(x, FALSE, FALSE), NULL)))
    need_package(attr(class(x), "package"), paste("An object of class", class(x)[1]))
    if (length(dim(x)) != 2) refuse_class(x)
    if (methods::is(x, "DataFrame")) return(again(plain_frame(x)))
    if (!methods::is(x, "Matrix") && !methods::is(x, "Array")) refuse_class(x)
    extract_matrix(x)
}

extract_files <- function(paths, what, again) {
    if (length(paths) == 1 && is.null(names(paths))) again(read_r_file(paths, what)) else again(as.list(paths))
}

read_r_file <- function(path, what) {
    if (!file.exists(path)) stop_input("There is no file ", path, ".")
    objects <- new.env()
    tryCatch(
        suppressWarnings(
            if (grepl("[.]rds$", path, ignore.case = TRUE)) objects$only <- readRDS(path) else load(path, objects)
        ),
        error = function(problem) {
            stop_input(
                path, " could not be read by R (", conditionMessage(problem), "). ",
                "An .rds file comes from saveRDS(), and an .rda file from save()."
            )
        }
    )
    objects <- as.list(objects, sorted = TRUE)
    suits <- switch(what, mutations = is_maf, expression = is_container, isTRUE)
    suitable <- if (length(objects) == 1) objects else Filter(suits, objects)
    if (length(suitable) != 1) {
        stop_input(
            path, " holds ", length(objects), " objects (", toString(names(objects), width = 80), "). ",
            "Save the one to use with saveRDS()."
        )
    }
    suitable[[1]]
}

# R has no scalars: a vector of one element stands for one, unless it has a name or is wrapped in I().
extract_vector <- function(x) {
    values <- extract_column(x)
    if (length(x) != 1 || !is.null(names(x)) || inherits(x, "AsIs")) {
        return(record("vector", values = values, names = names(x)))
    }
    if (is.character(values) && isTRUE(startsWith(values, "~/"))) values <- path.expand(values)
    record("scalar", values = values)
}

extract_column <- function(x) {
    oldClass(x) <- setdiff(oldClass(x), "AsIs")
    if (is.factor(x)) return(record("factor", codes = as.integer(x), levels = levels(x), ordered = is.ordered(x)))
    if (length(dim(x)) > 1) return(if (ncol(x) == 1) extract_column(x[, 1, drop = TRUE]) else apply(x, 1, toString))
    if (is.list(x) && !is.object(x)) return(vapply(x, toString, "", USE.NAMES = FALSE))
    # A date or a 64-bit integer means something other than the number under it.
    if (inherits(x, c("Date", "POSIXt", "integer64")) || !typeof(x) %in% wire_types[2:5]) return(as.character(x))
    as.vector(unclass(x))
}

extract_list <- function(x, what, again) {
    if (length(x) > 0 && all(vapply(x, is_gene_set, NA))) {
        labels <- vapply(x, function(set) as.character(attr(set, "setName")), "")
        x <- structure(lapply(x, attr, "geneIds"), names = ifelse(is.na(labels), paste("set", seq_along(x)), labels))
        what <- "gene_sets"
    }
    if (what == "gene_sets" && !is.null(names(x))) {
        x <- lapply(x, function(genes) if (is.list(genes)) I(unlist(genes, use.names = FALSE)) else I(as.vector(genes)))
    }
    record("list", items = unname(lapply(x, again)), names = names(x))
}

extract_table <- function(x, wanted = NULL) {
    columns <- unclass(x)
    if (!is.null(wanted)) columns <- columns[names(columns) %in% wanted]
    record("table",
        columns = lapply(unname(columns), extract_column), names = as.character(names(columns)), n_rows = nrow(x),
        row_names = if (.row_names_info(x) > 0) attr(x, "row.names")
    )
}

plain_frame <- function(x) {
    frame <- BiocGenerics::as.data.frame(x, optional = TRUE)
    `rownames<-`(frame, if (!anyDuplicated(rownames(x))) rownames(x))
}

extract_matrix <- function(x) {
    shape <- list(dim = dim(x), row_names = rownames(x), column_names = colnames(x))
    if (isS4(x) && (methods::is(x, "sparseMatrix") || methods::is(x, "Array") && DelayedArray::is_sparse(x))) {
        for (kind in c("CsparseMatrix", "generalMatrix", "dMatrix")) x <- methods::as(x, kind)
        return(do.call(record, c("sparse", shape, list(i = x@i, p = x@p, x = x@x))))
    }
    do.call(record, c("matrix", shape, list(values = unclass(as.matrix(x)))))
}

extract_maf <- function(maf, choose_columns) {
    parts <- lapply(c("data", "maf.silent"), function(slot) unclass(attr(maf, slot)))
    sizes <- vapply(parts, function(part) length(part[["Tumor_Sample_Barcode"]]), 0L)
    stacked <- function(name) {
        pieces <- Map(function(part, size) if (is.null(part[[name]])) rep(NA, size) else part[[name]], parts, sizes)
        unlist(lapply(pieces, function(piece) if (is.object(piece)) as.character(piece) else piece), use.names = FALSE)
    }
    header <- choose_columns(unique(unlist(lapply(parts, names))), sum(sizes))
    rows <- list2DF(lapply(structure(header, names = header), stacked))
    cohort <- union(levels(parts[[1]][["Tumor_Sample_Barcode"]]), rows[["Tumor_Sample_Barcode"]])
    clinical <- unclass(attr(maf, "clinical.data"))
    clinical <- list2DF(clinical[order(names(clinical) != "Tumor_Sample_Barcode")])
    record("maf",
        rows = extract_table(rows), samples = cohort[!is.na(cohort)],
        clinical = if (length(clinical) > 1) extract_table(clinical)
    )
}

extract_eset <- function(x, layer) {
    assays <- as.list(attr(x, "assayData"), sorted = TRUE)
    annotation <- function(slot) attr(attr(x, slot), "data")
    extract_assays(names(assays), function(i) assays[[i]], layer, annotation("featureData"), annotation("phenoData"))
}

extract_experiment <- function(x, layer) {
    for (package in c("SummarizedExperiment", attr(class(x), "package"))) {
        need_package(package, paste("A", class(x)[1]))
    }
    labels <- SummarizedExperiment::assayNames(x)
    if (is.null(labels)) labels <- character(length(SummarizedExperiment::assays(x, withDimnames = FALSE)))
    labels <- ifelse(nzchar(labels), labels, paste0("assay", seq_along(labels)))
    extract_assays(
        labels, function(i) SummarizedExperiment::assay(x, i), layer,
        plain_frame(SummarizedExperiment::rowData(x)), plain_frame(SummarizedExperiment::colData(x))
    )
}

limma_tables <- function(x) c("genes", if ("counts" %in% names(x)) "samples" else "targets")

extract_limma_list <- function(x, layer) {
    parts <- `attributes<-`(asS4(unclass(x), FALSE, FALSE), list(names = attr(x, "names")))
    if (any(parts[["samples"]][["norm.factors"]] != 1)) {
        message("A DGEList's norm.factors are not used. To keep them, give the EList of limma::voom().")
    }
    labels <- intersect(c("counts", "E"), names(parts))
    tables <- lapply(limma_tables(parts), function(name) as.data.frame(parts[[name]]))
    extract_assays(labels, function(i) parts[[labels[i]]], layer, tables[[1]], tables[[2]])
}

extract_assays <- function(labels, get_assay, layer, features, samples) {
    if (length(labels) == 0) stop_input("The object holds no assay, so there are no expression values to use.")
    main <- c(intersect(c(layer, "logcounts", "exprs"), labels), labels)[1]
    # For a layer that is not there, all are sent, and the engine's message lists them.
    sent <- if (is.null(layer) || !layer[1] %in% c("", labels)) labels else main
    record("assays",
        assays = lapply(match(sent, labels), function(i) extract_matrix(get_assay(i))), names = sent, main = main,
        features = extract_table(features), samples = extract_table(samples)
    )
}

# The record of a run names its input files, which are not to be opened.
extract_plain <- function(x) {
    if (is.list(x)) return(record("list", items = lapply(unname(x), extract_plain), names = names(x)))
    if (!is.null(x)) extract_vector(x)
}

# Python's way in. An error is sent too, so that it is raised there as an error of ours.
export_object <- function(x, what, path) {
    failure <- function(problem) record("failure", type = "input", message = conditionMessage(problem))
    write_message(tryCatch(suppressPackageStartupMessages(extract(x, what)), error = failure), path)
}
