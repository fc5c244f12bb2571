test_that("a table survives the round trip, with NA, the name NA and any script", {
    table <- data.frame(
        text = c("NA", NA, "\u00e9\u57fa\u56e0", ""), whole = c(1L, NA, -3L, .Machine$integer.max),
        flag = c(NA, TRUE, FALSE, TRUE), number = c(pi, NA, -Inf, 5e-324), kind = factor(c("b", NA, "NA", "b")),
        grade = ordered(c("low", "high", "low", NA), c("low", "high")), row.names = c("007", "NA", "c", "d")
    )
    expect_identical(echo(table), table)
    expect_identical(echo(table[1, ]), table[1, ])
    expect_identical(lapply(echo(table[0, ]), class), lapply(table, class))
})

test_that("vectors and lists keep their shape", {
    values <- list(one = "a", kept = I("a"), many = c("a", "NA"), named = c(a = 1, b = NA), none = NULL, list = list())
    expect_identical(echo(values), values)
    long <- strrep("x", 20000)
    expect_identical(echo(long), long)
    expect_identical(echo(iconv("caf\u00e9", "UTF-8", "latin1")), "caf\u00e9")
})

test_that("a vector longer than a piece is written whole", {
    connection <- rawConnection(raw(), "wb")
    withr::defer(close(connection))
    write_numbers(1:10, connection, piece = 4)
    expect_identical(readBin(rawConnectionValue(connection), "integer", 20, endian = "little"), 1:10)
})

test_that("dates and list columns arrive as text", {
    table <- data.frame(day = as.Date("2020-02-29"), several = I(list(c("a", "b"))))
    expect_identical(echo(table), data.frame(day = "2020-02-29", several = "a, b"))
})

test_that("what cannot be converted is refused by name", {
    expect_error(echo(mean), "class function", class = "genesift_input_error")
    expect_error(echo(array(0, c(2, 2, 2))), "class array", class = "genesift_input_error")
    expect_error(echo(list(a = 1, a = 2)), "several elements of one name: a", class = "genesift_input_error")
    expect_error(echo(list(a = 1, 2)), "Name them all", class = "genesift_input_error")
})
