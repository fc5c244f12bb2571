# GENESIFT_INTERRUPTS=300 makes a stress test of this.

test_that("Ctrl-C at any moment stops the call, and the next one is right", {
    skip_on_os("windows")
    times <- c(embedded = as.integer(Sys.getenv("GENESIFT_INTERRUPTS", 8)))
    times[["worker"]] <- ceiling(times[["embedded"]] / 10)
    r <- start_r(bquote({
        values <- .(planted())
        sets <- split(rownames(values), 1:20)
        ranking <- function() suppressMessages(coca(values, sets, rng = 1))
        work <- function() {
            write_report(ranking(), tempfile())
            mcgfinder(call_engine("evaluate.simulate_cohort", 100)$mutations)
        }
        results <- list()
        # The first Ctrl-C lands among the engine's imports.
        reticulate::py_config()
        for (way in rep(names(.(times)), .(times))) {
            options(genesift.python = .(ways())[[way]])
            tryCatch(interrupt = identity, {
                cat("<running>\n")
                repeat work()
            })
            results <- c(results, list(ranking()$genes))
        }
        cat("<", length(results), "stopped,", length(unique(results)), "result >\n")
    }))
    withr::defer(r$kill())
    said <- character()
    sent <- Sys.time()
    while (r$is_incomplete_output() && Sys.time() < sent + 60) {
        r$poll_io(1000)
        lines <- r$read_output_lines()
        if ("<running>" %in% lines) {
            Sys.sleep(stats::runif(1, 0, 1))
            r$interrupt()
            sent <- Sys.time()
        }
        said <- c(said, lines)
    }
    expect_match(utils::tail(said, 20), paste("<", sum(times), "stopped, 1 result >"), all = FALSE)
})
