#' Plot driver genes
#'
#' @param x A result of [mcgfinder()] or [mcgfinder_cohorts()].
#' @param type `"oncoplot"`: the mutations of the best genes, by subgroup. `"observed_expected"`: each gene's mutated
#'   samples against those expected of a passenger. `"qq"`: the cohort's own p-values against uniform ones.
#'   `"network"`: the links among the best genes. Or one of [the engine's figures][genesift_figures], such as
#'   `"subgroups"`, `"pairs"` and `"lollipop"`. Many cohorts have `"groups"`, the genes that differ between them.
#' @param n The most genes to show or label. They are the significant ones, or the best where none is.
#' @param clinical For the oncoplot, columns of the samples' annotation to show as tracks.
#' @param use_maftools Whether `maftools::oncoplot()` draws the oncoplot, as it does once any of its arguments is
#'   given. It needs two genes or more, and shows a gene that was not sequenced as not mutated.
#' @param ... Arguments of the engine's figure, or of `maftools::oncoplot()`. A result keeps the mutations of its
#'   leading genes only, so for others, and for `pathways`, `minMut` or `draw_titv`, give your `MAF` as `maf`.
#' @param file,engine See [genesift_figures].
#' @return `x`, invisibly.
#' @examples
#' fit <- read_result(system.file("extdata", "mcgfinder-v1.rds", package = "genesift"))
#' plot(fit)
#' plot(fit, "observed_expected")
#' @export
plot.mcgfinder_result <- function(x, type = c("oncoplot", "observed_expected", "qq", "network"), n = 20,
                                  clinical = NULL, use_maftools = NULL, ..., file = NULL, engine = !is.null(file)) {
    is_own <- !is.na(pmatch(type[1], eval(formals()$type)))
    type <- if (is_own) match.arg(type) else type[1]
    if (!is_own && !type %in% engine_figures) stop_input("The figures are: ", toString(engine_figures), ".")
    check_count(n)
    genes <- checked_result(x)$genes
    shown <- utils::head(genes[if (any(genes$significant)) genes$significant else genes$n_mutated > 0, ], n)
    if (engine || !is_own) {
        draw_by_engine(x, type, file, top = if (!missing(n)) n, tracks = clinical, ...)
    } else if (type == "oncoplot") {
        plot_oncoplot(x, shown$gene, clinical, use_maftools, list(...))
    } else {
        withr::local_par(mar = c(4.2, 4.4, 3.2, 1), las = 1, bty = "l")
        switch(type, observed_expected = plot_observed_expected, qq = plot_qq, network = plot_network)(x, shown)
    }
    invisible(x)
}

#' @rdname plot.mcgfinder_result
#' @export
plot.mcgfinder_cohorts <- function(x, type = "groups", ..., file = NULL) {
    if (!identical(type, "groups")) stop_input("Many cohorts have only \"groups\". Plot `x[[cohort]]` instead.")
    draw_by_engine(attr(x, "tables")$groups, type, file, ...)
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
    genes <- fit$genes[order(own_pvalues(fit$genes), na.last = NA), ]
    x <- -log10(stats::ppoints(nrow(genes)))
    # A few overwhelming genes would flatten the diagonal, which is what the figure is for.
    ceiling <- 20
    y <- pmin(-log10(own_pvalues(genes)), ceiling)
    plot(
        NULL,
        xlim = c(0, max(x) * 1.15), ylim = c(0, max(x, y) * 1.12),
        xlab = expression(Expected ~ -log[10] ~ italic(p)), ylab = expression(Observed ~ -log[10] ~ italic(p))
    )
    graphics::abline(0, 1, lty = 2, col = ink[["black"]])
    scatter_genes(x, y, genes, shown)
    add_title("The cohort's own p-values", paste0(finding(fit), if (max(y) == ceiling) "; p is cut at 1e-20"))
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
    fill <- ifelse(is.na(shown$component), ink[["grey"]], colours[shown$component])
    size <- (0.8 + 2.2 * sqrt(shown$n_mutated / max(shown$n_mutated, 1))) * min(1, 30 / nrow(shown))
    graphics::points(x, y, pch = 21, cex = size, bg = fill, col = ink[["black"]])
    for (i in seq_along(angle)) {
        graphics::text(
            1.1 * x[i], 1.1 * y[i], shown$gene[i],
            adj = c(x[i] < 0, 0.5), srt = angle[i] * 180 / pi + 180 * (x[i] < 0),
            cex = min(0.75, 60 / nrow(shown)), xpd = NA
        )
    }
    key_below(list(Subgroup = colours[sort(unique(shown$component))]), line = 0)
    add_title("Network of the best genes", paste0(finding(fit), "; a node's size shows its mutated samples"))
}

subgroup_colours <- function(fit) {
    labels <- subgroup_names(fit)
    structure(rep_len(palette_of("subgroup"), length(labels)), names = labels)
}
