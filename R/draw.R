#' Figures
#'
#' R draws the figures that [plot.mcgfinder_result()] and [plot.coca_result()] list, and needs no Python for them.
#' The engine draws the others, and with `engine = TRUE` those too: R shows its picture.
#' `file = "figure.pdf"` saves it instead, as a PDF, SVG or PNG file. Its arguments go in `...`, as in
#' `plot(fit, "lollipop", gene = "TP53")`.
#'
#' @name genesift_figures
NULL

draw_by_engine <- function(result, type, file, ...) {
    # A device of pixels shrinks a picture well by half at most. Those for print report 72 to the inch, and get 300.
    inches <- if (is.null(file)) graphics::par("fin")
    pixels <- if (is.null(file)) 2 * inches * grDevices::dev.size("px") / grDevices::dev.size("in")
    if (grepl("pdf|ps$|postscript|svg", names(grDevices::dev.cur()))) pixels <- 300 * inches
    picture <- run_engine("bridge.figure", list(type, result, file, pixels, Filter(Negate(is.null), list(...))))
    if (!is.null(file)) return()
    withr::local_par(mar = numeric(4))
    plot(NULL, xlim = c(0, ncol(picture)), ylim = c(0, nrow(picture)), asp = 1, axes = FALSE, ann = FALSE)
    graphics::rasterImage(picture, 0, 0, ncol(picture), nrow(picture))
}

palette_of <- function(name) {
    rows <- palette_table[palette_table$palette == name, ]
    structure(rows$colour, names = rows$label)
}

ink <- palette_of("ink")

# Neighbouring tracks get different palettes, and none that of the subgroups.
category_colours <- function(labels, position = 0) {
    colours <- list(ink[1:8], palette_of("light"), ink[8:1])[[position %% 3 + 1]]
    structure(rep_len(colours, length(labels)), names = as.character(labels))
}

shorten <- function(text, most = 40) ifelse(nchar(text) > most, paste0(substr(text, 1, most - 3), "..."), text)

# The margin, in lines, that these labels need.
lines_for <- function(labels, cex) max(graphics::strwidth(labels, "inches", cex)) / graphics::par("csi") + 1.2

# The size of text at which `n` rows of it fit into a share of the figure's height.
cex_for_rows <- function(n, share) min(0.8, share * graphics::par("fin")[2] / n / graphics::par("csi") * 1.1)

add_title <- function(title, detail = NULL) {
    room <- graphics::par("pin")[1] + graphics::par("mai")[4]
    write <- function(text, line, cex, font) {
        cex <- min(cex, 0.94 * room / graphics::strwidth(text, "inches", 1, font))
        graphics::mtext(text, 3, line, adj = 0, font = font, cex = cex * graphics::par("cex"))
    }
    write(title, if (is.null(detail)) 0.8 else 1.6, 1.05, 2)
    if (!is.null(detail)) write(detail, 0.5, 0.8, 1)
}

# Labels for the points in `rows`. Each takes the nearest place that covers no point and no other label, and one
# that finds none is left out.
label_points <- function(x, y, rows, labels, cex = 0.7) {
    height <- 1.6 * graphics::strheight("M", cex = cex)
    step <- graphics::strwidth("M", cex = cex)
    limits <- graphics::par("usr")
    places <- expand.grid(angle = c(0, 4, 2, 6, 1, 7, 3, 5) * pi / 4, distance = c(0.7, 2, 3.5, 5, 7, 9))
    apart <- which(is.finite(x + y) & !duplicated(paste(round(4 * x / step), round(4 * y / height))))
    taken <- data.frame(x = x[apart], y = y[apart], width = step / 3, height = height / 4)
    x <- x[rows]
    y <- y[rows]
    for (i in seq_along(labels)) {
        width <- graphics::strwidth(labels[i], cex = cex) + step / 2
        end_x <- x[i] + cos(places$angle) * places$distance * step
        end_y <- y[i] + sin(places$angle) * places$distance * height * 0.6
        at_x <- end_x + round(cos(places$angle)) * width / 2
        at_y <- end_y + round(sin(places$angle)) * height / 2
        clash <- abs(outer(taken$x, at_x, "-")) < (taken$width + width) / 2 &
            abs(outer(taken$y, at_y, "-")) < (taken$height + height) / 2
        inside <- at_x - width / 2 > limits[1] & at_x + width / 2 < limits[2] &
            at_y - height / 2 > limits[3] & at_y + height / 2 < limits[4]
        best <- which(inside & colSums(clash) == 0)[1]
        if (is.na(best)) next
        graphics::segments(x[i], y[i], end_x[best], end_y[best], col = ink[["grey"]], lwd = 0.7)
        graphics::text(at_x[best], at_y[best], labels[i], cex = cex)
        taken[nrow(taken) + 1, ] <- c(at_x[best], at_y[best], width, height)
    }
}

# A column of the samples' annotation, in the order of `samples`.
clinical_column <- function(result, column, samples) {
    known <- setdiff(names(result$clinical), "sample")
    if (length(column) != 1 || !column %in% known) {
        stop_input(
            "The samples have no annotation ", toString(column), ". They have: ",
            if (length(known) > 0) toString(known, width = 120) else "none", "."
        )
    }
    result$clinical[[column]][match(samples, result$clinical$sample)]
}

# A line under the figure for each key, a named vector of colours.
key_below <- function(keys, line = 0.3) {
    left <- graphics::grconvertX(0.02, "nfc")
    line_height <- graphics::yinch(graphics::par("csi"))
    for (i in which(lengths(keys) > 0)) {
        title <- if (!is.null(names(keys))) paste0(shorten(names(keys)[i], 25), ":")
        labels <- c(title, shorten(names(keys[[i]]), 30))
        boxes <- seq_along(keys[[i]]) + length(title)
        widths <- graphics::strwidth(paste0(labels, "MMM"))
        cex <- min(0.75, (graphics::grconvertX(0.98, "nfc") - left) / sum(widths))
        x <- left + cex * cumsum(c(0, utils::head(widths, -1)))
        y <- graphics::par("usr")[3] - (line + i - 0.3) * line_height
        graphics::text(x, y, labels, adj = c(0, 0.5), cex = cex, xpd = NA)
        graphics::points(
            x[boxes] - cex * graphics::strwidth("M"), rep(y, length(boxes)),
            pch = 22, bg = keys[[i]], col = ink[["grey"]], cex = 2 * cex, xpd = NA
        )
    }
}
