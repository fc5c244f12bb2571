library(testthat)
library(genesift)

results <- as.data.frame(test_check("genesift"))

# In CI every tool and data set is present, so a skip hides a fault.
if (nzchar(Sys.getenv("GENESIFT_NO_SKIPS")) && any(results$skipped)) {
    stop("Skipped where skips are not allowed: ", toString(results$test[results$skipped]))
}
