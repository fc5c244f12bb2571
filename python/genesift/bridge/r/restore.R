# R objects from the records that outgoing.py makes.

restore <- function(x) {
    if (!inherits(x, "genesift_record")) return(x)
    x <- unclass(x)
    switch(x$kind,
        # I() keeps a list of one apart from a scalar on the way back.
        vector = if (length(x$values) == 1) I(x$values) else x$values,
        named = structure(restore(x$values), names = x$names),
        factor = structure(x$codes, levels = x$levels, class = c(if (x$ordered) "ordered", "factor")),
        list = `names<-`(lapply(x$items, restore), x$names),
        table = restore_table(x),
        matrix = array(x$values, x$dim, list(x$row_names, x$column_names)),
        sparse = restore_sparse(x),
        assays = restore_assays(x),
        result = restore_result(x, c(restore(x$tables), list(run = restore(x$run)))),
        cohorts = restore_result(x, restore(x$results), tables = restore(x$tables)),
        # R's graphics take a picture's pixels by row.
        raster = structure(x$pixels, dim = x$dim, class = "nativeRaster", channels = 4L)
    )
}

restore_table <- function(x) {
    table <- list2DF(structure(lapply(x$columns, restore), names = x$names), x$n_rows)
    `rownames<-`(table, x$row_names)
}

restore_sparse <- function(x) {
    need_package("Matrix", "A sparse matrix")
    Matrix::sparseMatrix(
        i = x$i, p = x$p, x = x$x, dims = x$dim, dimnames = list(x$row_names, x$column_names), index1 = FALSE
    )
}

restore_assays <- function(x) {
    assays <- structure(lapply(x$assays, restore), names = x$names)
    if (x$container == "matrix") return(assays[[1]])
    features <- restore(x$features)
    samples <- restore(x$samples)
    if (x$container == "ExpressionSet") {
        need_package("Biobase", "An ExpressionSet")
        return(Biobase::ExpressionSet(
            as.matrix(assays[[1]]), Biobase::AnnotatedDataFrame(samples), Biobase::AnnotatedDataFrame(features)
        ))
    }
    need_package("SummarizedExperiment", "A SummarizedExperiment")
    SummarizedExperiment::SummarizedExperiment(assays, rowData = features, colData = samples)
}

# The headline and the overview are the engine's, kept so that a result prints without Python.
restore_result <- function(x, content, ...) {
    structure(content, headline = x$headline, overview = restore(x$overview), ..., class = x$classes)
}

# Python's way back.
import_object <- function(path) suppressPackageStartupMessages(restore(read_message(path)))
