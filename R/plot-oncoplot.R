# The oncoplot: through maftools, or in base graphics.

class_colours <- function() c(palette_of("mutation"), palette_of("copy number"))

# The label that a palette gives to each variant class.
class_group <- function(classes, palette = "mutation", otherwise = "Other") {
    rows <- palette_table[palette_table$palette == palette, ]
    members <- strsplit(rows$classes, ",", fixed = TRUE)
    kinds <- rep(rows$label, lengths(members))[match(classes, unlist(members))]
    ifelse(is.na(kinds), otherwise, kinds)
}

copy_group <- function(classes) class_group(classes, "copy number", "Copy number")

# `given` holds the user's arguments for maftools.
plot_oncoplot <- function(fit, genes, clinical, use_maftools, given) {
    genes <- oncoplot_genes(fit, genes, given)
    grid <- cell_grid(fit$mutations, genes, fit$samples, class_group, "Several kinds")
    columns <- do.call(order, c(list(fit$samples$component), asplit(is.na(grid) | grid == "Not sequenced", 1)))
    tracks <- list(Subgroup = as_track(subgroup_names(fit)[fit$samples$component], key = subgroup_colours(fit)))
    # Features of the user's own `annotationDat` are maftools' to draw.
    features <- if (is.null(given[["annotationDat"]])) given[["clinicalFeatures"]]
    for (name in setdiff(c(features, clinical), "Subgroup")) {
        tracks[[name]] <- as_track(clinical_column(fit, name, fit$samples$sample), length(tracks))
    }
    tracks <- tracks[union(features, names(tracks))]
    called <- fit$genes$gene[fit$genes$significant]
    part <- sprintf("; of the %d shown, %d among them", length(genes), sum(genes %in% called))
    if (all(genes %in% called) || length(called) == 0) part <- paste(";", length(genes), "shown")
    title <- paste0(finding(fit), " in ", length(columns), " samples", part[!setequal(genes, called)])
    given[c("genes", "top", if (!is.null(features)) "clinicalFeatures")] <- NULL
    if (is.null(use_maftools) && length(given) > 0 && "Not sequenced" %in% grid) {
        stop_input("maftools would show unsequenced genes as not mutated. To accept that, set `use_maftools` = TRUE.")
    }
    if (c(use_maftools, length(given) > 0)[1]) {
        maftools_oncoplot(fit, genes, columns, tracks, title, given)
    } else {
        base_oncoplot(fit, grid, columns, tracks, title)
    }
}

oncoplot_genes <- function(fit, genes, given) {
    kept <- intersect(fit$genes$gene, fit$mutations$gene)
    if (!is.null(given[["top"]])) genes <- utils::head(kept, given[["top"]])
    genes <- if (is.null(given[["genes"]])) intersect(genes, kept) else given[["genes"]]
    lacking <- toString(c(setdiff(genes, kept), intersect(names(given), c("pathways", "minMut", "draw_titv"))))
    if (is.null(given[["maf"]]) && nzchar(lacking)) {
        stop_input("A result keeps its leading genes' mutations only. For ", lacking, ", give your MAF as `maf`.")
    }
    if (length(genes) == 0) stop_input("None of the best genes has a mutation to show.")
    genes
}

maftools_oncoplot <- function(fit, genes, columns, tracks, title, given) {
    need_package("maftools", "An oncoplot with maftools' arguments")
    samples <- fit$samples$sample
    rows <- rbind(fit$mutations[fit$mutations$variant_class != "Not sequenced", ], fit[["copy_number"]])
    is_copy <- seq_len(nrow(rows)) > nrow(rows) - NROW(fit[["copy_number"]])
    table <- data.frame(
        Hugo_Symbol = rows$gene, Tumor_Sample_Barcode = factor(rows$sample, samples),
        Variant_Classification = factor(rows$variant_class), Variant_Type = factor(ifelse(is_copy, "CNV", "Unknown"))
    )
    groups <- c(ifelse(is_copy, copy_group(rows$variant_class), class_group(rows$variant_class)), "Several kinds")
    colours <- structure(class_colours()[groups], names = c(rows$variant_class, "Multi_Hit"))
    names(tracks) <- make.names(names(tracks), unique = TRUE)
    annotation <- list2DF(c(list(Tumor_Sample_Barcode = samples), lapply(tracks, `[[`, "labels")))
    settings <- list(
        maf = maftools::MAF(table, table[0, ], annotation, verbose = FALSE), annotationDat = annotation,
        clinicalFeatures = names(tracks), titleFontSize = 1.2, annotationFontSize = 1, gene_mar = 7,
        # maftools would count only the mutations that a result keeps.
        topBarData = data.frame(samples, Burden = fit$samples$n_mutated_genes),
        topBarLims = if (is.null(given[["topBarData"]])) c(0, burden_ceiling(fit)),
        borderCol = if (length(samples) > 150) NA else "white"
    )
    # The user's colours replace only those that they name.
    or_ours <- function(theirs, ours) c(theirs, ours)[!duplicated(names(c(theirs, ours)))]
    if (!isTRUE(given[["cBioPortal"]])) given$colors <- or_ours(given[["colors"]], colours)
    if (is.null(given[["annotationDat"]])) {
        given$annotationColor <- or_ours(given[["annotationColor"]], lapply(tracks, `[[`, "key"))
    }
    if (!any(c("pathways", "minMut") %in% names(given))) {
        settings <- c(settings, list(genes = genes, keepGeneOrder = TRUE, titleText = title))
    }
    if (!any(c("sortByAnnotation", "sortByMutation") %in% names(given))) settings$sampleOrder <- samples[columns]
    withr::local_par(graphics::par("mfrow", "cex", "mar"))
    do.call(maftools::oncoplot, c(settings[!names(settings) %in% names(given)], given))
}

# A few hypermutated samples would flatten the rest.
burden_ceiling <- function(fit) {
    max(min(max(fit$samples$n_mutated_genes), floor(2 * stats::quantile(fit$samples$n_mutated_genes, 0.9))), 1)
}

# Genes by samples: the group of each cell's class, or NA.
cell_grid <- function(rows, genes, samples, group, several) {
    rows <- rows[rows$gene %in% genes, ]
    cells <- unique(data.frame(
        cell = match(rows$gene, genes) + length(genes) * (match(rows$sample, samples$sample) - 1),
        group = group(rows$variant_class)
    ))
    grid <- matrix(NA_character_, length(genes), nrow(samples), dimnames = list(genes, NULL))
    grid[cells$cell] <- cells$group
    grid[cells$cell[duplicated(cells$cell)]] <- several
    grid
}

base_oncoplot <- function(fit, grid, columns, tracks, title) {
    copies <- cell_grid(fit[["copy_number"]], rownames(grid), fit$samples, copy_group, "Copy number")
    colours <- class_colours()
    keys <- c(list(Mutation = colours[names(colours) %in% c(grid, copies)]), lapply(tracks, `[[`, "key"))
    painted <- lapply(tracks, function(track) track$key[as.character(track$labels)])
    cells <- rbind(matrix(colours[grid], nrow(grid)), do.call(rbind, painted))
    cells[is.na(cells)] <- ink[["pale"]]
    cut <- if (max(fit$samples$n_mutated_genes) > burden_ceiling(fit)) "+"
    labels <- shorten(c(rownames(grid), names(tracks), paste0("Burden, 0 to ", burden_ceiling(fit), cut)), 20)
    heights <- -c(seq_len(nrow(grid)), nrow(grid) + 0.5 + seq_along(tracks), -1)
    cex <- cex_for_rows(length(labels) + 2, 0.65)
    withr::local_par(mar = c(length(keys) + 1, lines_for(labels, cex), 2.4, 2.6), las = 1)
    components <- fit$samples$component[columns]
    left <- seq_along(columns) - 1 + length(columns) / 150 * cumsum(c(0, diff(components) != 0))
    graphics::plot.new()
    graphics::plot.window(c(0, max(left) + 1), c(min(heights) - 0.5, 2.3), xaxs = "i", yaxs = "i")
    strip <- function(colours, y, half) {
        # One rectangle for each run of a colour: thousands of thin ones would fade to nothing.
        ends <- cumsum(rle(paste(colours[columns], components))$lengths)
        fill <- colours[columns[ends]]
        graphics::rect(
            left[c(1, utils::head(ends, -1) + 1)], y - half, left[ends] + 1, y + half,
            col = fill, border = ifelse(fill %in% ink[c("pale", "white")], NA, fill), lwd = 0.2
        )
    }
    for (i in seq_len(nrow(cells))) strip(cells[i, ], heights[i], 0.42)
    for (i in seq_len(nrow(grid))) strip(colours[copies[i, ]], heights[i], 0.16)
    burden <- pmin(fit$samples$n_mutated_genes[columns] / burden_ceiling(fit), 1)
    graphics::rect(left, -0.2, left + 1, 2.4 * burden - 0.2, col = ink[["grey"]], border = NA)
    sequenced <- rowSums(is.na(grid) | grid != "Not sequenced")
    share <- paste0(round(100 * (sequenced - rowSums(is.na(grid))) / pmax(sequenced, 1)), "%")
    cex <- cex * graphics::par("cex")
    graphics::mtext(labels, 2, 0.3, at = heights, cex = cex, font = 1 + 2 * (seq_along(labels) <= nrow(grid)))
    graphics::mtext(share, 4, 0.3, at = heights[seq_along(share)], cex = cex)
    key_below(keys)
    add_title(title)
}

# A track's values as a factor of a few sorted levels, and the colour of each. Its `position` chooses the palette.
as_track <- function(values, position, key = NULL) {
    if (is.numeric(values) && length(unique(values[is.finite(values)])) > 8) {
        values[!is.finite(values)] <- NA
        values <- cut(values, unique(stats::quantile(values, na.rm = TRUE)), include.lowest = TRUE, dig.lab = 5)
        ramp <- c("Purples", "Oranges", "Greens", "Blues")[position %% 4 + 1]
        key <- structure(rev(grDevices::hcl.colors(nlevels(values) + 1, ramp))[-1], names = levels(values))
    }
    if (is.null(key)) {
        values[values %in% ""] <- NA
        common <- utils::head(names(sort(table(as.character(values)), decreasing = TRUE)), 8)
        key <- category_colours(intersect(as.character(sort(unique(values))), common), position)
        values <- ifelse(is.na(values) | values %in% common, as.character(values), "other")
    }
    labels <- ifelse(is.na(values), "unknown", as.character(values))
    key <- c(key, other = ink[["grey"]], unknown = ink[["white"]])
    key <- key[names(key) %in% labels & !duplicated(names(key))]
    list(labels = factor(labels, names(key)), key = key)
}
