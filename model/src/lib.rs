//! A discrete-event simulator of a database's I/O path.
//!
//! A read travels from a `workload` through the `pool`, a `thread` on the `host`, a `channel` and
//! the `controller` to a `rank` and its `drive`. The `engine` keeps the time, `measure` decides how
//! long to run, and `report` turns what was counted into metrics.

mod channel;
mod constants;
mod controller;
mod counters;
mod data_set;
mod drive;
mod engine;
mod estimate;
mod histogram;
mod host;
mod io;
mod log;
mod lru;
mod machine;
mod measure;
mod params;
mod pool;
#[cfg(feature = "python")]
mod python;
mod random;
mod rank;
mod report;
mod thread;
mod trace;
mod workload;
mod zhyperlink;

use std::fmt;
use std::sync::Arc;

use constants::Constants;
use measure::Experiment;
use params::Params;
pub use report::Report;
pub use trace::{Trace, curve::Curve, survey::Survey};

/// A digest of the source, the dependencies and the presets.
pub const MODEL_VERSION: &str = env!("MODEL_VERSION");

#[derive(Debug)]
pub enum Error {
    /// The caller passed constants or parameters that its validation should have stopped.
    Malformed(String),
    /// With the file, the line and the cause.
    BadTrace(String),
    TooLarge {
        needed: f64,
        limit: f64,
        what: &'static str,
    },
    Starved,
    Interrupted,
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Malformed(problem) | Self::BadTrace(problem) => write!(out, "{problem}"),
            Self::TooLarge { needed, limit, what } => write!(
                out,
                "this point needs about {needed:.0e} {what}, and the limit is {limit:.0e}. \
                 Set precision_pct above 0, or lower table_pages or duration_s."
            ),
            Self::Starved => write!(
                out,
                "one part of this workload finished nothing within the limit on effort, because \
                 another runs so much faster. Simulate the parts as workloads of their own."
            ),
            Self::Interrupted => write!(out, "interrupted"),
        }
    }
}

impl std::error::Error for Error {}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(error.to_string())
    }
}

/// One system's hardware, read once and used for any number of points.
pub struct Simulator(Arc<Constants>);

impl Simulator {
    pub fn new(constants_json: &str) -> Result<Self, Error> {
        Ok(Self(Arc::new(serde_json::from_str(constants_json)?)))
    }

    /// A pure function of the constants and parameters. `is_interrupted` is asked now and then.
    pub fn simulate(
        &self,
        params_json: &str,
        trace: Option<&Survey>,
        is_interrupted: &mut dyn FnMut() -> bool,
    ) -> Result<Report, Error> {
        let params: Params = serde_json::from_str(params_json)?;
        if let Some(survey) = trace {
            return workload::replay::replay(params, self.0.clone(), survey, is_interrupted);
        }
        let workload = workload::named(&params.workload)
            .ok_or_else(|| Error::Malformed(format!("no workload {}", params.workload)))?;
        let experiment = Experiment {
            params,
            constants: self.0.clone(),
            workload,
            is_interrupted,
            steps_unlooked: 0,
        };
        Ok(Report::of(&experiment.measure()?))
    }
}
