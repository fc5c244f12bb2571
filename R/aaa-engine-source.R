# This file runs when the package is installed, in the root of the repository. It takes the engine into the
# package, so that the repository holds one copy of it and R always runs the engine of its own version.

engine_files <- local({
    paths <- list.files(file.path("python", "genesift"), recursive = TRUE)
    paths <- file.path("genesift", paths[!grepl("__pycache__", paths, fixed = TRUE)])
    sources <- file.path("python", paths)
    structure(Map(readBin, sources, "raw", file.size(sources)), names = paths)
})

# The newest format of results that the functions here understand.
format_version <- local({
    lines <- readLines(file.path("python", "genesift", "results", "base.py"), encoding = "UTF-8")
    as.integer(sub("FORMAT_VERSION = ", "", lines[startsWith(lines, "FORMAT_VERSION = ")], fixed = TRUE))
})

# The colours of figures, which are Python's too.
palette_table <- utils::read.delim(file.path("python", "genesift", "results", "palette.tsv"))

# The R code that Python uses too lives with the engine.
for (shared_file in c("wire.R", "extract.R", "restore.R")) {
    eval(parse(file.path("python", "genesift", "bridge", "r", shared_file), keep.source = FALSE))
}
rm(shared_file)
