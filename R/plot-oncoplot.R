# The oncoplot: through maftools, or in base graphics.

class_colours <- function() palette_of("mutation")

class_group <- function(classes) {
    members <- strsplit(palette_table$classes, ",", fixed = TRUE)
    kinds <- rep(palette_table$label, lengths(members))[match(classes, unlist(members))]
    ifelse(is.na(kinds), "Other", kinds)
}

plot_oncoplot <- function(fit, shown, clinical, use_maftools, ...) {
    samples <- fit$samples
    rows <- fit$mutations[fit$mutations$gene %in% shown$gene, ]
    genes <- intersect(shown$gene, rows$gene)
    if (length(genes) == 0) stop_input("None of the best genes has a mutation to show.")
    tracks <- lapply(structure(as.character(clinical), names = clinical), clinical_column, result = fit, samples$sample)
    subgroups <- as_track(subgroup_labels(samples$component), subgroup_colours(fit))
    tracks <- c(list(Subgroup = subgroups), lapply(tracks, as_track))
    if (is.null(use_maftools)) {
        use_maftools <- length(genes) > 1 && !"Not sequenced" %in% rows$variant_class &&
            requireNamespace("maftools", quietly = TRUE)
    }
    if (use_maftools) {
        maftools_oncoplot(fit, rows, genes, samples, tracks, ...)
    } else {
        base_oncoplot(fit, rows, genes, samples, tracks)
    }
}

maftools_oncoplot <- function(fit, rows, genes, samples, tracks, ...) {
    need_package("maftools", "`use_maftools`")
    rows <- rows[rows$variant_class != "Not sequenced", ]
    table <- data.frame(
        Hugo_Symbol = rows$gene, Tumor_Sample_Barcode = factor(rows$sample, samples$sample),
        Variant_Classification = factor(class_group(rows$variant_class)), Variant_Type = factor("Unknown")
    )
    names(tracks) <- make.names(names(tracks), unique = TRUE)
    annotation <- list2DF(c(list(Tumor_Sample_Barcode = samples$sample), lapply(tracks, `[[`, "labels")))
    maf <- maftools::MAF(table, table[0, ], annotation, verbose = FALSE)
    colours <- c(class_colours(), Multi_Hit = class_colours()[["Several kinds"]])
    # A result holds only its leading genes' mutations, so bars of each sample's burden would be wrong.
    settings <- list(
        maf = maf, genes = genes, keepGeneOrder = TRUE, drawColBar = FALSE, colors = colours,
        clinicalFeatures = names(tracks), annotationColor = lapply(tracks, `[[`, "key"),
        sampleOrder = samples$sample[sample_order(mutation_grid(rows, genes, samples), samples)],
        titleText = oncoplot_title(fit, genes, samples), titleFontSize = 1.2, gene_mar = 7,
        borderCol = if (nrow(samples) > 150) NA else "white"
    )
    given <- list(...)
    before <- graphics::par("mfrow", "cex", "mar")
    on.exit(graphics::par(before))
    do.call(maftools::oncoplot, c(settings[!names(settings) %in% names(given)], given))
}

oncoplot_title <- function(fit, genes, samples) {
    n_drivers <- sum(fit$genes$significant)
    cut <- if (n_drivers == length(genes)) "" else paste("; the best", length(genes), "are shown")
    paste0(finding(fit), " in ", nrow(samples), " samples", cut)
}

# Genes by samples: the kind of mutation, or NA.
mutation_grid <- function(rows, genes, samples) {
    cells <- unique(data.frame(
        cell = match(rows$gene, genes) + length(genes) * (match(rows$sample, samples$sample) - 1),
        group = class_group(rows$variant_class)
    ))
    grid <- matrix(NA_character_, length(genes), nrow(samples))
    grid[cells$cell] <- cells$group
    grid[cells$cell[duplicated(cells$cell)]] <- "Several kinds"
    grid
}

sample_order <- function(grid, samples) {
    unmutated <- is.na(grid) | grid == "Not sequenced"
    do.call(order, c(list(samples$component), asplit(unmutated, 1)))
}

base_oncoplot <- function(fit, rows, genes, samples, tracks) {
    grid <- mutation_grid(rows, genes, samples)
    columns <- sample_order(grid, samples)
    painted <- lapply(tracks, function(track) track$key[track$labels])
    keys <- c(list(Mutation = class_colours()[names(class_colours()) %in% grid]), lapply(tracks, `[[`, "key"))
    cells <- rbind(matrix(class_colours()[grid], nrow(grid)), do.call(rbind, painted))
    cells[is.na(cells)] <- ink[["pale"]]
    labels <- shorten(c(genes, names(tracks)), 20)
    heights <- -c(seq_along(genes), length(genes) + 0.5 + seq_along(tracks))
    cex <- cex_for_rows(length(labels), 0.65)
    before <- graphics::par(mar = c(length(keys) + 1, lines_for(labels, cex), 2.4, 2.6), las = 1)
    on.exit(graphics::par(before))
    gap <- ncol(grid) / 150
    left <- seq_along(columns) - 1 + gap * cumsum(c(0, diff(samples$component[columns]) != 0))
    graphics::plot.new()
    graphics::plot.window(c(0, max(left) + 1), c(min(heights) - 0.5, -0.5), xaxs = "i", yaxs = "i")
    for (i in seq_along(labels)) {
        # One rectangle for each run of a colour: thousands of thin ones would fade to nothing.
        runs <- cumsum(rle(paste(cells[i, columns], samples$component[columns]))$lengths)
        starts <- c(1, utils::head(runs, -1) + 1)
        colours <- cells[i, columns[runs]]
        graphics::rect(
            left[starts], heights[i] - 0.42, left[runs] + 1, heights[i] + 0.42,
            col = colours, border = ifelse(colours %in% c(ink[["pale"]], ink[["white"]]), NA, colours), lwd = 0.2
        )
    }
    sequenced <- rowSums(is.na(grid) | grid != "Not sequenced")
    share <- paste0(round(100 * (sequenced - rowSums(is.na(grid))) / pmax(sequenced, 1)), "%")
    graphics::mtext(labels, 2, 0.3, at = heights, cex = cex * graphics::par("cex"), font = 1 + 2 * (heights %% 1 == 0))
    graphics::mtext(share, 4, 0.3, at = heights[seq_along(genes)], cex = cex * graphics::par("cex"))
    key_below(keys)
    add_title(oncoplot_title(fit, genes, samples))
}

# A track's values as a few labels, and the colour of each label.
as_track <- function(values, key = NULL) {
    if (is.numeric(values) && length(unique(values[is.finite(values)])) > 8) {
        values[!is.finite(values)] <- NA
        values <- cut(values, unique(stats::quantile(values, na.rm = TRUE)), include.lowest = TRUE, dig.lab = 5)
        key <- structure(grDevices::hcl.colors(nlevels(values), "viridis"), names = levels(values))
    }
    if (is.null(key)) {
        values[values %in% ""] <- NA
        common <- utils::head(names(sort(table(as.character(values)), decreasing = TRUE)), 8)
        key <- category_colours(intersect(as.character(sort(unique(values))), common))
        values <- ifelse(is.na(values) | values %in% common, as.character(values), "other")
    }
    labels <- ifelse(is.na(values), "unknown", as.character(values))
    key <- c(key, other = ink[["grey"]], unknown = ink[["pale"]])
    list(labels = labels, key = key[names(key) %in% labels & !duplicated(names(key))])
}
