//! Who may join the queue.

use std::collections::HashMap;

use super::terms::{Demand, SMALL_BODY_BYTES, Seconds, Tenant};

/// The whole queue, in the units that loads are counted in.
const FULL: u64 = 1_000_000;
/// No job counts for more. So an idle service admits any batch, and two of the largest still leave
/// room for others.
const LARGEST: u64 = FULL * 2 / 5;
/// A newcomer gets its share even when others filled the queue before it came, up to this total.
const CEILING: u64 = 2 * FULL;
/// A tenant's small requests may take up this much, whatever else is in the queue.
const SMALL_ALLOWANCE: u64 = FULL / 20;

/// How much the queue holds. A job counts for whichever of the two it uses more of.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// Estimated time on the devices that may do the work.
    pub seconds: Seconds,
    /// Memory for points and results.
    pub bytes: usize,
}

#[derive(Default)]
struct Account {
    weight: f64,
    small_load: u64,
    large_load: u64,
    /// The smallest body refused since this tenant's load last fell.
    refused_bytes: Option<usize>,
}

impl Account {
    fn load_like(&mut self, demand: &Demand) -> &mut u64 {
        if demand.is_small() { &mut self.small_load } else { &mut self.large_load }
    }
}

pub struct Admission {
    capacity: Capacity,
    accounts: HashMap<Tenant, Account>,
    total: u64,
}

impl Admission {
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, accounts: HashMap::new(), total: 0 }
    }

    /// Books a job that will take `seconds`, and returns its load. Otherwise says how long to wait.
    pub fn admit(&mut self, demand: &Demand, seconds: Seconds) -> Result<u64, Seconds> {
        let memory = demand.memory_bytes as f64 / self.capacity.bytes as f64;
        let part = memory.max(seconds / self.capacity.seconds);
        let load = ((part * FULL as f64) as u64).clamp(1, LARGEST);
        if self.has_room(demand, load) {
            let own = self.accounts.entry(demand.tenant.clone()).or_default();
            own.weight = demand.weight;
            *own.load_like(demand) += load;
            self.total += load;
            return Ok(load);
        }
        if let Some(own) = self.accounts.get_mut(&demand.tenant) {
            let before = own.refused_bytes.unwrap_or(usize::MAX);
            own.refused_bytes = Some(before.min(demand.body_bytes));
        }
        Err(self.retry_after())
    }

    fn has_room(&self, demand: &Demand, load: u64) -> bool {
        let own = self.accounts.get(&demand.tenant);
        let (small, large) = own.map_or((0, 0), |own| (own.small_load, own.large_load));
        if demand.is_small() && (small == 0 || small + load <= SMALL_ALLOWANCE) {
            return true;
        }
        let others = self.accounts.iter().filter(|(tenant, _)| **tenant != demand.tenant);
        let weights = demand.weight + others.map(|(_, other)| other.weight).sum::<f64>();
        let share = (FULL as f64 * demand.weight / weights) as u64;
        let first_large = !demand.is_small() && large == 0;
        (first_large || small + large + load <= share) && self.total + load <= CEILING
    }

    /// How long to wait, if a body no larger was just refused and nothing has made room since.
    /// A body that may be a small request's is always read.
    pub fn check_room(&self, tenant: &str, body_bytes: usize) -> Result<(), Seconds> {
        let refused = self.accounts.get(tenant).and_then(|own| own.refused_bytes);
        match refused {
            Some(refused) if body_bytes >= refused.max(SMALL_BODY_BYTES + 1) => {
                Err(self.retry_after())
            }
            _ => Ok(()),
        }
    }

    pub fn release(&mut self, demand: &Demand, load: u64) {
        self.total -= load;
        if let Some(own) = self.accounts.get_mut(&demand.tenant) {
            *own.load_like(demand) -= load;
            own.refused_bytes = None;
            if own.small_load + own.large_load == 0 {
                self.accounts.remove(&demand.tenant);
            }
        }
    }

    /// How full the queue is: 1 at its capacity.
    pub fn fullness(&self) -> f64 {
        self.total as f64 / FULL as f64
    }

    /// The time for a quarter of the queue to drain: room has opened, and no device has run dry.
    fn retry_after(&self) -> Seconds {
        self.capacity.seconds * self.fullness() / 4.0
    }
}
