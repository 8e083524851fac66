//! The benchmarks of the whole product, on real processes. docs/performance.md has their results.
//! They read /proc, so they need Linux.

#[path = "../../tests/support/mod.rs"]
mod support;

mod curve;
mod load;
mod measure;
mod overhead;
mod scaling;
mod specs;
mod stopping;
mod virtual_clock;
mod weekend;

use clap::Parser;

#[derive(Parser)]
struct Options {
    /// Run only the benchmarks whose names contain one of these
    names: Vec<String>,
    /// How many seeds each spec is run with
    #[arg(long, default_value_t = 3)]
    seeds: u64,
    /// In place of each timed benchmark's own length
    #[arg(long)]
    seconds: Option<u64>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Options {
    fn wants(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|wanted| name.contains(wanted))
    }
}

fn main() {
    let options = Options::parse();
    specs::run(&options);
    virtual_clock::speed_ups(&options);
    for (name, benchmark) in [
        ("threads", scaling::threads as fn(&Options)),
        ("growth", scaling::growth),
        ("memory", scaling::memory),
        ("load", load::run),
        ("curve", curve::run),
        ("overhead", overhead::run),
        ("stopping", stopping::run),
        ("weekend", weekend::run),
        ("long-job", virtual_clock::long_job),
        ("wide-hunt", virtual_clock::hunt),
        ("throttled", virtual_clock::throttled),
    ] {
        if options.wants(name) {
            benchmark(&options);
        }
    }
}
