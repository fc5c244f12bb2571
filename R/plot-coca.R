#' Plot a pathway's ranking
#'
#' @param x A result of [coca()].
#' @param type `"ranking"`: the scores by rank, with the known genes marked. `"direction"`: each sample's weight.
#'   `"heatmap"`: the expression of the best genes, which a result keeps for its best sets. `"gene_sets"`: how well
#'   each of many sets is recovered.
#' @param gene_set The set to show, if not the best.
#' @param n The most genes or sets to show or label.
#' @param by For the direction, a column of the samples' annotation, such as a time or a group.
#' @param ... Arguments of the engine's figure.
#' @param file,engine See [genesift_figures].
#' @return `x`, invisibly.
#' @examples
#' ranking <- read_result(system.file("extdata", "coca-v1.rds", package = "genesift"))
#' plot(ranking)
#' plot(ranking, "heatmap")
#' @export
plot.coca_result <- function(x, type = c("ranking", "direction", "heatmap", "gene_sets"), gene_set = NULL, n = 15,
                             by = NULL, ..., file = NULL, engine = !is.null(file)) {
    type <- match.arg(type)
    check_count(n)
    if (engine) {
        draw_by_engine(x, type, file, gene_set = gene_set, top = if (!missing(n)) n, by = by, ...)
        return(invisible(x))
    }
    gene_set <- chosen_set(checked_result(x), gene_set, or_best = TRUE)
    genes <- ranked_genes(x, gene_set)
    samples <- x$samples[x$samples$gene_set == gene_set, ]
    withr::local_par(mar = c(4.2, 4.4, 3.2, 1), las = 1, bty = "l")
    detail <- switch(type,
        ranking = plot_ranking(genes, n, x$sets[x$sets$gene_set == gene_set, ], !is.null(x$run$conditions)),
        direction = plot_direction(x, samples, by),
        heatmap = plot_heatmap(x$profiles, utils::head(genes, n), samples),
        gene_sets = plot_gene_sets(x, n)
    )
    add_title(if (type == "gene_sets") "Gene sets" else shorten(gene_set, 70), detail)
    invisible(x)
}

# Each plot_ function draws a figure, and gives the line that goes under its title.

plot_ranking <- function(genes, n, set, of_change) {
    plot(
        log10(genes$rank), genes$score,
        type = "n", xaxt = "n", xlab = "Rank", ylab = if (of_change) "Score of the change" else "Score",
        ylim = grDevices::extendrange(genes$score, f = c(0, 0.1))
    )
    ticks <- outer(c(1, 2, 5), 10^(0:4))
    graphics::axis(1, log10(ticks), format(ticks, trim = TRUE))
    kind <- ifelse(genes$known, 1, if (is.null(genes[["candidate"]])) 3 else 3 - genes$candidate)
    colours <- ink[c("orange", "blue", "grey")]
    shapes <- c(18, 16, 16)
    for (each in 3:1) {
        rows <- genes[kind == each, ]
        graphics::points(log10(rows$rank), rows$score, pch = shapes[each], col = colours[each], cex = 1 + (each == 1))
    }
    seen <- sort(unique(kind))
    labels <- c("Known", "Candidate", "Other")[seen]
    graphics::legend("bottomleft", labels, pch = shapes[seen], col = colours[seen], pt.cex = 1.5, bty = "n")
    first <- seq_len(min(n, nrow(genes)))
    label_points(log10(genes$rank), genes$score, first, genes$gene[first])
    change <- if (is.null(set[["n_changed"]])) "the change was not tested" else paste("genes changed:", set$n_changed)
    coordination <- sprintf("%d known genes; coordination: AUC %.2f, q = %.2g", set$n_found, set$auc, set$qvalue)
    paste(c(coordination, change[of_change]), collapse = "; ")
}

plot_direction <- function(ranking, samples, by) {
    along <- if (!is.null(by)) clinical_column(ranking, by, samples$sample)
    if (is.null(by)) {
        weights_by_sample(samples[order(conditions_of(samples)), ])
    } else if (all(is.na(along))) {
        stop_input("The annotation ", by, " has no value for these samples.")
    } else if (is.numeric(along)) {
        plot(along, samples$weight, pch = 16, cex = 0.7, col = ink[["sky"]], xlab = by, ylab = "Weight")
        means <- tapply(samples$weight, along, mean)
        graphics::lines(as.numeric(names(means)), means, col = ink[["vermilion"]], lwd = 2)
    } else {
        weights_by_group(split(samples$weight, along, drop = TRUE), by)
    }
    graphics::abline(h = 0, col = ink[["grey"]])
    "The direction over samples"
}

conditions_of <- function(samples) {
    if (is.null(samples[["condition"]])) character(nrow(samples)) else samples$condition
}

weights_by_sample <- function(samples) {
    named <- nrow(samples) <= 40
    labels <- shorten(samples$sample, 20)
    conditions <- factor(conditions_of(samples))
    if (named) graphics::par(mar = c(lines_for(labels, 0.7), 4.4, 3.2, 1))
    plot(
        samples$weight,
        type = "h", lwd = if (named) 4 else 1, lend = 1, col = ink[conditions],
        ylim = grDevices::extendrange(c(0, samples$weight), f = c(0, 0.12)),
        xaxt = if (named) "n" else "s", xlab = if (named) "" else "Sample, in the order given", ylab = "Weight"
    )
    if (named) graphics::axis(1, seq_along(labels), labels, las = 2, cex.axis = 0.7)
    if (nlevels(conditions) > 1) {
        key <- category_colours(shorten(levels(conditions), 20))
        graphics::legend("top", names(key), fill = key, horiz = TRUE, bty = "n", cex = 0.8)
    }
}

weights_by_group <- function(groups, by) {
    labels <- shorten(names(groups), 25)
    upright <- sum(graphics::strwidth(paste(labels, "MM"), "inches", 0.8)) > graphics::par("pin")[1] * 0.8
    if (upright) graphics::par(mar = c(lines_for(labels, 0.8), 4.4, 3.2, 1))
    graphics::boxplot(groups, xaxt = "n", col = ink[["sky"]], pch = 20, xlab = if (!upright) by, ylab = "Weight")
    graphics::axis(1, seq_along(labels), labels, las = 1 + upright, cex.axis = 0.8)
}

plot_heatmap <- function(profiles, genes, samples) {
    kept <- genes$gene %in% profiles$gene
    if (!all(utils::head(kept, 5))) {
        stop_input("A result keeps expression for its best sets only. Run coca() on this set alone for its heatmap.")
    }
    genes <- genes[cumsum(!kept) == 0, ]
    samples <- samples[samples$sample %in% profiles$sample, ]
    conditions <- conditions_of(samples)
    columns <- order(conditions, samples$activity)
    cells <- list(factor(profiles$sample, samples$sample[columns]), factor(profiles$gene, rev(genes$gene)))
    values <- tapply(profiles$value, cells, mean)
    limit <- 2.5
    colours <- grDevices::hcl.colors(101, "Blue-Red 3")
    labels <- shorten(rev(genes$gene), 25)
    cex <- cex_for_rows(nrow(genes), 0.7)
    graphics::par(mar = c(3.6, lines_for(labels, cex) + 0.3, 3.2, 1))
    graphics::image(
        seq(0, nrow(values)), seq(0, ncol(values)) + 0.5, pmin(pmax(scale(values), -limit), limit),
        zlim = c(-limit, limit), col = colours, axes = FALSE, xlab = "", ylab = "", useRaster = FALSE
    )
    known <- rev(genes$known)
    graphics::mtext(
        labels, 2, 0.3,
        at = seq_along(labels), cex = cex * graphics::par("cex"), font = 1 + known,
        col = ink[ifelse(known, "vermilion", "black")]
    )
    runs <- rle(conditions[columns])
    graphics::abline(v = utils::head(cumsum(runs$lengths), -1), lwd = 2)
    under <- if (length(runs$values) > 1) runs$values else "Samples, by the known genes' activity"
    graphics::mtext(under, 1, 0.3, at = cumsum(runs$lengths) - runs$lengths / 2, cex = 0.8 * graphics::par("cex"))
    steps <- -2:2
    key_below(list("Standard deviations" = structure(colours[51 + steps * 20], names = steps)), line = 1.6)
    "Expression of the best genes; known ones are in bold"
}

plot_gene_sets <- function(ranking, n) {
    sets <- ranked_sets(ranking)
    shown <- utils::head(sets, n)
    shown <- shown[order(shown$auc), ]
    labels <- shorten(shown$gene_set, 50)
    widest <- max(graphics::strwidth(labels, "inches"))
    cex <- min(cex_for_rows(nrow(shown), 0.7), 0.5 * graphics::par("fin")[1] / widest)
    graphics::par(mar = c(4.2, lines_for(labels, cex), 3.2, 1))
    rows <- seq_along(labels)
    plot(
        NULL,
        xlim = range(0.5, 1, shown$auc, na.rm = TRUE), ylim = c(0.5, length(rows) + 0.5), yaxt = "n", ylab = "",
        xlab = "Cross-validated AUC"
    )
    graphics::segments(0.5, rows, shown$auc, rows, col = ink[["grey"]])
    graphics::points(shown$auc, rows, pch = 21, bg = ifelse(shown$significant, ink[["blue"]], "white"))
    graphics::mtext(labels, 2, 0.3, at = rows, cex = cex * graphics::par("cex"))
    paste0("The best ", nrow(shown), " of ", nrow(sets), "; filled ones are coordinated")
}
