#' Plot driver genes
#'
#' The figures need no Python.
#'
#' @param x A result of [mcgfinder()].
#' @param type `"oncoplot"`: the mutations of the best genes, by subgroup. `"observed_expected"`: each gene's mutated
#'   samples against those expected of a passenger. `"qq"`: the p-values against uniform ones. `"network"`: the
#'   links among the best genes.
#' @param n The most genes to show or label. They are the significant ones, or the best where none is.
#' @param clinical For the oncoplot, columns of the samples' annotation to show as tracks.
#' @param use_maftools Whether `maftools::oncoplot()` draws the oncoplot. By default it does where it is installed
#'   and can show the data: two genes or more, each sequenced in every sample.
#' @param ... Further arguments of `maftools::oncoplot()`.
#' @return `x`, invisibly.
#' @examples
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' plot(fit)
#' plot(fit, "observed_expected")
#' @export
plot.mcgfinder_result <- function(x, type = c("oncoplot", "observed_expected", "qq", "network"), n = 20,
                                  clinical = NULL, use_maftools = NULL, ...) {
    type <- match.arg(type)
    check_count(n)
    genes <- checked_result(x)$genes
    shown <- utils::head(genes[if (any(genes$significant)) genes$significant else genes$n_mutated > 0, ], n)
    if (type == "oncoplot") {
        plot_oncoplot(x, shown, clinical, use_maftools, ...)
        return(invisible(x))
    }
    before <- graphics::par(mar = c(4.2, 4.4, 3.2, 1), las = 1, bty = "l")
    on.exit(graphics::par(before))
    switch(type,
        observed_expected = plot_observed_expected(x, shown),
        qq = plot_qq(x, shown),
        network = plot_network(x, shown)
    )
    invisible(x)
}

finding <- function(fit) {
    n_drivers <- sum(fit$genes$significant)
    count <- if (n_drivers == 0) "No gene" else paste(n_drivers, ngettext(n_drivers, "gene", "genes"))
    paste(count, "at q <", fit$run$parameters$q_threshold)
}

scatter_genes <- function(x, y, genes, shown) {
    # Thousands of passengers share a place, and would only make the file large.
    drawn <- !genes$significant & !duplicated(paste(signif(x, 3), signif(y, 3)))
    graphics::points(x[drawn], y[drawn], pch = 16, cex = 0.5, col = ink[["grey"]])
    graphics::points(x[genes$significant], y[genes$significant], pch = 16, cex = 0.8, col = ink[["vermilion"]])
    label_points(x, y, match(shown$gene, genes$gene), shown$gene)
}

plot_observed_expected <- function(fit, shown) {
    genes <- fit$genes
    x <- log1p(genes$expected)
    y <- log1p(genes$n_mutated)
    plot(
        NULL,
        xlim = c(0, max(x, na.rm = TRUE) * 1.1), ylim = c(0, max(y) * 1.05), xaxt = "n", yaxt = "n",
        xlab = "Mutated samples expected of a passenger", ylab = "Mutated samples"
    )
    ticks <- c(0, outer(c(1, 2, 5), 10^(0:4)))
    for (side in c(1, 2)) graphics::axis(side, log1p(ticks), format(ticks, trim = TRUE))
    graphics::abline(0, 1, lty = 2, col = ink[["black"]])
    scatter_genes(x, y, genes, shown)
    add_title("Observed against expected", paste0(finding(fit), if (any(genes$significant)) ", in colour"))
}

plot_qq <- function(fit, shown) {
    genes <- fit$genes[order(fit$genes$pvalue), ]
    x <- -log10(stats::ppoints(nrow(genes)))
    # A few overwhelming genes would flatten the diagonal, which is what the figure is for.
    ceiling <- 20
    y <- pmin(-log10(genes$pvalue), ceiling)
    plot(
        NULL,
        xlim = c(0, max(x) * 1.15), ylim = c(0, max(x, y) * 1.12),
        xlab = expression(Expected ~ -log[10] ~ italic(p)), ylab = expression(Observed ~ -log[10] ~ italic(p))
    )
    graphics::abline(0, 1, lty = 2, col = ink[["black"]])
    scatter_genes(x, y, genes, shown)
    add_title("Calibration of the p-values", paste0(finding(fit), if (max(y) == ceiling) "; p is cut at 1e-20"))
}

plot_network <- function(fit, shown) {
    ends <- cbind(match(fit$edges$gene_a, shown$gene), match(fit$edges$gene_b, shown$gene))
    ends <- ends[stats::complete.cases(ends), , drop = FALSE]
    near <- diag(nrow(shown))
    near[rbind(ends, ends[, 2:1])] <- 1
    # Genes with the same neighbours sit side by side on the circle.
    around <- if (nrow(shown) > 2) stats::hclust(stats::dist(near, "binary"), "average")$order else seq_len(nrow(shown))
    angle <- 2 * pi * order(around) / nrow(shown)
    x <- cos(angle)
    y <- sin(angle)
    graphics::par(mar = c(2, 1, 3.2, 1))
    plot(NULL, xlim = c(-1.45, 1.45), ylim = c(-1.45, 1.45), asp = 1, axes = FALSE, xlab = "", ylab = "")
    # Links bend inwards, clear of the genes between their ends.
    bent <- function(at) c(at[1], 0.55 * mean(at), at[2])
    for (link in asplit(ends, 1)) graphics::xspline(bent(x[link]), bent(y[link]), 1, border = ink[["grey"]])
    colours <- subgroup_colours(fit)
    subgroups <- subgroup_labels(shown$component)
    size <- (0.8 + 2.2 * sqrt(shown$n_mutated / max(shown$n_mutated, 1))) * min(1, 30 / nrow(shown))
    graphics::points(x, y, pch = 21, cex = size, bg = colours[subgroups], col = ink[["black"]])
    for (i in seq_along(angle)) {
        graphics::text(
            1.1 * x[i], 1.1 * y[i], shown$gene[i],
            adj = c(x[i] < 0, 0.5), srt = angle[i] * 180 / pi + 180 * (x[i] < 0),
            cex = min(0.75, 60 / nrow(shown)), xpd = NA
        )
    }
    key_below(list(colours[names(colours) %in% subgroups]), line = 0)
    add_title("Network of the best genes", paste0(finding(fit), "; a node's size shows its mutated samples"))
}

subgroup_colours <- function(fit) {
    numbers <- seq_len(max(fit$samples$component))
    structure(rep_len(palette_of("subgroup"), length(numbers)), names = subgroup_labels(numbers))
}
