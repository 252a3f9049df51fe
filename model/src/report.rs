//! From counts to metrics. `iosweep_model/metrics.py` says what each one means.

use crate::channel::data_ccws;
use crate::counters::{Count, Totals};
use crate::machine::Machine;
use crate::measure::Measured;
use crate::params::{Protocol, ZHyperLink};
use crate::workload::Course;

/// A resource that is this busy limits the work, wherever the waiting shows.
const LIMITING_UTILIZATION: f64 = 0.85;

/// What the simulation of one point found.
#[derive(Debug, PartialEq)]
pub struct Report {
    /// Those that apply, by name.
    pub metrics: Vec<(&'static str, f64)>,
    /// The layer of a resource that is nearly full, or else the one where most time goes.
    pub bottleneck: &'static str,
    /// The busiest resource, its utilization, and whether that makes it the bottleneck.
    pub busiest: (&'static str, f64, bool),
    pub is_saturated: bool,
    /// Shares of the response time, or of a scan's time.
    pub time_by_layer: Vec<(&'static str, f64)>,
    /// What was asked for and not used, and what to be wary of.
    pub notes: Vec<String>,
}

const LAYERS: [(&str, Count); 6] = [
    ("processor", Count::InProcessor),
    ("volume", Count::InVolume),
    ("channel", Count::InChannel),
    ("controller", Count::InController),
    ("disk", Count::InDisk),
    ("log", Count::InLog),
];

#[derive(Default)]
struct Metrics(Vec<(&'static str, f64)>);

impl Metrics {
    fn put(&mut self, name: &'static str, value: impl Into<Option<f64>>) {
        self.0.extend(value.into().map(|value| (name, value)));
    }
}

impl Report {
    pub(crate) fn of(measured: &Measured) -> Self {
        let (machine, totals) = (&*measured.machine.0, &measured.totals);
        let mut metrics = Metrics::default();
        put_pace(&mut metrics, machine, totals);
        if machine.shape.has_transactions {
            put_transactions(&mut metrics, machine, totals, measured.is_saturated);
        }
        put_io(&mut metrics, machine, totals, measured.is_saturated);
        put_caches(&mut metrics, totals);
        metrics.put("cpu_s", totals[Count::CpuBusy]);
        metrics.put("io_cpu_s", totals[Count::IoCpu]);
        metrics
            .put("cpu_util_pct", 100.0 * utilization(totals, Count::CpuBusy, machine.params.cpus));
        metrics.put("channel_util_pct", 100.0 * utilization(totals, Count::ChannelBusy, 1));
        metrics.put("disk_util_pct", 100.0 * utilization(totals, Count::DriveBusy, 1));
        metrics.put("precision_reached_pct", measured.precision_pct);

        let spent: f64 = LAYERS.iter().map(|&(_, count)| totals[count]).sum();
        let time_by_layer: Vec<_> = LAYERS
            .iter()
            .filter(|&&(_, count)| totals[count] > 0.0)
            .map(|&(name, count)| (name, totals[count] / spent))
            .collect();
        let (layer, resource, busy) = busiest(machine, totals);
        let is_limiting = busy >= LIMITING_UTILIZATION;
        let slowest = time_by_layer.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            metrics: metrics.0,
            bottleneck: slowest.filter(|_| !is_limiting).map_or(layer, |&(layer, _)| layer),
            busiest: (resource, busy, is_limiting),
            is_saturated: measured.is_saturated,
            time_by_layer,
            notes: notes(machine, totals),
        }
    }
}

/// Rounding in the sums can pass 1 by a hair.
fn utilization(totals: &Totals, busy: Count, servers: usize) -> f64 {
    let share = totals[busy] / totals[Count::Clock] / servers.max(1) as f64;
    if share < 1.0 + 1e-6 { share.clamp(0.0, 1.0) } else { share }
}

fn ms(totals: &Totals, time: Count, per: Count) -> Option<f64> {
    totals.ratio(time, per).map(|seconds| seconds * 1e3)
}

fn put_pace(metrics: &mut Metrics, machine: &Machine, totals: &Totals) {
    let (seconds, mut bytes) = (totals[Count::Clock], totals[Count::BytesAsked]);
    match &machine.shape.course {
        Course::Endless { passes } if passes.is_empty() => {}
        Course::Endless { passes } => {
            for (name, &(count, pages)) in ["query_s", "runstats_s"].into_iter().zip(passes) {
                metrics.put(name, pages * seconds / totals[count]);
            }
            bytes = passes.iter().map(|(_, pages)| pages * machine.params.page_bytes()).sum();
            metrics.put("elapsed_s", seconds);
        }
        _ => metrics.put("elapsed_s", seconds),
    }
    metrics.put("throughput_mb_s", (bytes > 0.0).then_some(bytes / seconds / 1e6));
}

fn put_transactions(metrics: &mut Metrics, machine: &Machine, totals: &Totals, is_saturated: bool) {
    metrics.put("tx_per_s", totals.ratio(Count::Completions, Count::Clock));
    if !is_saturated {
        metrics.put("tx_response_ms", ms(totals, Count::Response, Count::Completions));
        metrics.put(
            "tx_p99_ms",
            machine.responses.borrow().quantile(0.99).map(|time| time.seconds() * 1e3),
        );
    }
    metrics.put("cpu_per_tx_ms", ms(totals, Count::TransactionCpu, Count::Completions));
    if machine.host.offloads {
        metrics.put("ziip_per_tx_ms", ms(totals, Count::TransactionZiip, Count::Completions));
    }
    metrics.put("sync_ios_per_tx", totals.ratio(Count::SyncReads, Count::Completions));
    let waited_for = totals[Count::SyncReads] + totals[Count::LogWrites];
    if machine.params.zhyperlink != ZHyperLink::None && waited_for > 0.0 {
        metrics
            .put("zhyperlink_pct", (100.0 * totals[Count::ZHyperLinkIos] / waited_for).min(100.0));
    }
}

fn put_io(metrics: &mut Metrics, machine: &Machine, totals: &Totals, is_saturated: bool) {
    let ios = totals[Count::Programs] + totals[Count::ZHyperLinkIos];
    metrics.put("io_count", ios);
    metrics.put("iops", ios / totals[Count::Clock]);
    if !is_saturated {
        let parts = [
            ("iosq_ms", Count::Iosq),
            ("pend_ms", Count::Pend),
            ("disconnect_ms", Count::Disconnect),
            ("connect_ms", Count::Connect),
        ]
        .map(|(name, count)| (name, ms(totals, count, Count::Programs)));
        metrics.put("io_response_ms", parts.iter().map(|&(_, time)| time).sum::<Option<f64>>());
        for (name, time) in parts {
            metrics.put(name, time);
        }
    }
    let params = &machine.params;
    if params.protocol == Protocol::Ficon {
        metrics.put("ccws_per_io", totals.ratio(Count::Ccws, Count::Programs));
        let records = machine.controller.track_blocks / (params.page_kb / 4).min(4);
        metrics.put(
            "ccws_per_track",
            machine.shape.transfer.map(|transfer| data_ccws(params, records, 1, transfer) as f64),
        );
    }
}

fn put_caches(metrics: &mut Metrics, totals: &Totals) {
    let levels = [
        (
            ["pool_requests", "pool_misses", "pool_hit_ratio"],
            Count::PoolRequests,
            Count::PoolMisses,
        ),
        (
            ["cache_requests", "cache_misses", "cache_hit_ratio"],
            Count::CacheRequests,
            Count::CacheMisses,
        ),
    ];
    for (names, requests, misses) in levels {
        if let Some(miss_ratio) = totals.ratio(misses, requests) {
            metrics.0.extend(names.into_iter().zip([
                totals[requests],
                totals[misses],
                1.0 - miss_ratio,
            ]));
        }
    }
    metrics.put(
        "tracks_staged",
        (totals[Count::CacheRequests] > 0.0).then_some(totals[Count::TracksStaged]),
    );
    metrics.put(
        "sequential_stage_pct",
        totals.ratio(Count::TracksPrestaged, Count::TracksStaged).map(|share| 100.0 * share),
    );
    metrics.put(
        "stage_kb",
        totals.ratio(Count::BytesStaged, Count::TracksStaged).map(|bytes| bytes / 1e3),
    );
    metrics.put("disk_response_ms", ms(totals, Count::StageTime, Count::TracksStaged));
}

/// The resource that is nearest its capacity: its layer, its name and its utilization.
fn busiest(machine: &Machine, totals: &Totals) -> (&'static str, &'static str, f64) {
    [
        ("processor", "general processors", Count::CpuBusy, machine.host.cpus.count()),
        ("processor", "zIIPs", Count::ZiipBusy, machine.host.ziips.count()),
        ("channel", "channels' processors", Count::ChannelBusy, 1),
        ("channel", "channels' links", Count::LinkBusy, 1),
        ("controller", "controller's bus", Count::BusBusy, 1),
        ("controller", "first device adapter", Count::AdapterBusy, 1),
        ("disk", "drives", Count::DriveBusy, 1),
    ]
    .map(|(layer, name, busy, servers)| (layer, name, utilization(totals, busy, servers)))
    .into_iter()
    .max_by(|a, b| a.2.total_cmp(&b.2))
    .expect("a resource")
}

fn notes(machine: &Machine, totals: &Totals) -> Vec<String> {
    let (params, mut notes) = (&machine.params, machine.zhyperlink.notes.clone());
    if params.zhyperlink != ZHyperLink::None
        && notes.is_empty()
        && totals[Count::ZHyperLinkIos] == 0.0
    {
        notes.push("zHyperLink was not used: it serves only synchronous reads that hit the controller's cache, and log writes.".into());
    }
    if !machine.ranks.holds_all_data {
        notes.push("The data would not fit on these drives. They were simulated as full.".into());
    }
    notes
}
