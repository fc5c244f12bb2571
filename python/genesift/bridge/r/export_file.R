# Rscript export_file.R THIS_FOLDER FILE WHAT MESSAGE: write the object in an .rds or .rda file as a message.

arguments <- commandArgs(trailingOnly = TRUE)
shared <- new.env(parent = baseenv())
for (name in c("wire.R", "extract.R")) sys.source(file.path(arguments[1], name), shared)
shared$export_object(arguments[2], arguments[3], arguments[4])
