# The R end of the wire. wire.py describes the format.

wire_types <- c("NULL", "logical", "integer", "double", "character", "list", "record")

record <- function(kind, ...) {
    structure(list(kind = kind, ...), class = "genesift_record")
}

write_message <- function(value, path) {
    connection <- file(path, "wb")
    on.exit(close(connection))
    write_value(value, connection)
}

read_message <- function(path) {
    connection <- file(path, "rb")
    on.exit(close(connection))
    read_value(connection)
}

write_value <- function(value, connection) {
    type <- if (inherits(value, "genesift_record")) "record" else typeof(value)
    write_numbers(as.double(c(match(type, wire_types) - 1L, length(value))), connection)
    if (type == "record") {
        write_text(names(value), connection)
    }
    if (is.list(value)) {
        for (item in value) write_value(item, connection)
    } else if (type == "character") {
        write_text(value, connection)
    } else if (type != "NULL") {
        write_numbers(value, connection)
    }
}

# In pieces, which drops the attributes and never copies a large matrix whole.
write_numbers <- function(values, connection, piece = 2^22) {
    for (start in (seq_len(ceiling(length(values) / piece)) - 1) * piece) {
        writeBin(values[(start + 1):min(start + piece, length(values))], connection, endian = "little")
    }
}

write_text <- function(values, connection) {
    distinct <- unique(as.vector(values))
    distinct <- distinct[!is.na(distinct)]
    bytes <- writeBin(enc2utf8(distinct), raw(), useBytes = TRUE)
    write_numbers(as.double(c(length(distinct), length(bytes))), connection)
    writeBin(bytes, connection)
    write_numbers(match(values, distinct, nomatch = 0L), connection)
}

read_value <- function(connection) {
    head <- readBin(connection, "double", 2, endian = "little")
    type <- wire_types[head[1] + 1]
    size <- head[2]
    read_items <- function() lapply(seq_len(size), function(i) read_value(connection))
    switch(type,
        "NULL" = NULL,
        character = read_text(connection, size),
        list = read_items(),
        record = {
            fields <- read_text(connection, size)
            structure(read_items(), names = fields, class = "genesift_record")
        },
        readBin(connection, type, size, endian = "little")
    )
}

read_text <- function(connection, size) {
    head <- readBin(connection, "double", 2, endian = "little")
    distinct <- readBin(readBin(connection, "raw", head[2]), "character", head[1])
    Encoding(distinct) <- "UTF-8"
    c(NA_character_, distinct)[readBin(connection, "integer", size, endian = "little") + 1L]
}
