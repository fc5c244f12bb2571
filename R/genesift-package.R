#' genesift: cancer driver genes and pathway members
#'
#' [mcgfinder()] finds driver genes in a cohort's mutations, and [coca()] finds the members of a pathway in
#' expression data. Each has a vignette: `vignette("mcgfinder")` and `vignette("coca")`. The statistics run in a
#' Python engine that comes with the package; see [engine_status()].
#'
#' @keywords internal
"_PACKAGE"
