//! The scheduler's rules, one at a time.

use pairingd_arithmetic::Curve;
use pairingd_pool::Backend;
use pairingd_pool::scheduler::{
    Capacity, Class, Demand, JobId, Kind, Lanes, Policy, Refusal, Scheduler, Seconds, WorkerId,
};

const CPU: WorkerId = 0;
const MILLISECOND: Seconds = 1e-3;
const CURVES: [Curve; 2] = [Curve::Bls12_381, Curve::Bn254];

/// One CPU thread that takes a millisecond a pair, behind a queue of ten seconds.
fn pool(policy: Policy) -> Scheduler {
    let mut scheduler = Scheduler::new(policy, Capacity { seconds: 10.0, bytes: 1000 });
    add(&mut scheduler, Kind::Cpu, 1, MILLISECOND);
    scheduler
}

fn add(scheduler: &mut Scheduler, kind: Kind, width: usize, pace: Seconds) -> WorkerId {
    let worker = scheduler.add_worker(kind);
    scheduler.enlist(
        worker,
        Lanes { width, known: 0, prepares: kind == Kind::Card },
        &CURVES.map(|curve| (curve, pace)),
    );
    worker
}

fn demand(tenant: &str, pairs: usize, backend: Backend) -> Demand {
    Demand {
        tenant: tenant.into(),
        class: Class { curve: Curve::Bls12_381, checks: false },
        backend,
        shared_g2: false,
        units: vec![1; pairs],
        body_bytes: 600 * pairs,
        memory_bytes: 0,
    }
}

fn admit(scheduler: &mut Scheduler, job: JobId, tenant: &str, pairs: usize) -> bool {
    scheduler.admit(job, demand(tenant, pairs, Backend::Auto), 0.0).is_ok()
}

/// Runs one chunk at a millisecond a pair, and returns its first job and its size.
fn turn(scheduler: &mut Scheduler, worker: WorkerId, now: &mut Seconds) -> (JobId, usize) {
    let chunk = scheduler.pull(worker, *now).expect("work waits");
    *now += chunk.pairs as f64 * MILLISECOND;
    scheduler.complete(worker, chunk.pairs, *now);
    (chunk.slices[0].job, chunk.pairs)
}

#[test]
fn one_pair_goes_next_whoever_sent_the_large_batch() {
    for sender in ["a", "b"] {
        let (mut scheduler, mut now) = (pool(Policy::Fastest), 0.0);
        assert!(admit(&mut scheduler, 0, "a", 65_536));
        turn(&mut scheduler, CPU, &mut now);
        assert!(admit(&mut scheduler, 1, sender, 1));
        assert_eq!(turn(&mut scheduler, CPU, &mut now), (1, 1));
    }
}

#[test]
fn a_slow_card_takes_enough_pairs_to_repay_preparing_their_point() {
    let size = |shared_g2, backend| {
        let mut scheduler = pool(Policy::CardsFirst);
        let card = add(&mut scheduler, Kind::Card, 8, 0.05);
        scheduler.admit(0, Demand { shared_g2, ..demand("a", 100, backend) }, 0.0).unwrap();
        scheduler.pull(card, 0.0).unwrap().pairs
    };
    assert_eq!(size(true, Backend::Fpga), 40);
    assert_eq!([size(false, Backend::Fpga), size(true, Backend::Auto)], [8, 8]);
}

#[test]
fn a_jobs_last_chunks_shrink_while_another_thread_is_busy() {
    let (mut scheduler, mut now) = (pool(Policy::CardsFirst), 0.0);
    let other = add(&mut scheduler, Kind::Cpu, 1, MILLISECOND);
    admit(&mut scheduler, 0, "a", 25 + 48);
    assert_eq!(scheduler.pull(other, now).unwrap().pairs, 25);
    assert_eq!([(); 3].map(|()| turn(&mut scheduler, CPU, &mut now).1), [24, 12, 12]);
}

#[test]
fn a_flood_of_single_pairs_does_not_starve_a_batch() {
    let (mut scheduler, mut now) = (pool(Policy::Fastest), 0.0);
    admit(&mut scheduler, 0, "a", 5000);
    let mut served = 0;
    for job in 1..500 {
        admit(&mut scheduler, job, "a", 1);
        served += usize::from(turn(&mut scheduler, CPU, &mut now).0 == 0);
    }
    assert!(served >= 5, "{served}");
}

#[test]
fn tenants_share_equally_however_many_jobs_each_has() {
    let (mut scheduler, mut now) = (pool(Policy::Fastest), 0.0);
    (1..=20).for_each(|job| assert!(admit(&mut scheduler, job, "many", 200)));
    assert!(admit(&mut scheduler, 0, "one", 4000));
    let mut pairs = [0, 0];
    for _ in 0..100 {
        let (job, size) = turn(&mut scheduler, CPU, &mut now);
        pairs[usize::from(job > 0)] += size;
    }
    assert!(pairs[0].abs_diff(pairs[1]) <= 50, "{pairs:?}");
}

#[test]
fn a_full_queue_refuses_its_filler_and_admits_a_newcomer() {
    let mut scheduler = pool(Policy::Fastest);
    let admitted = (0..100).take_while(|&job| admit(&mut scheduler, job, "a", 1000)).count();
    assert_eq!(admitted, 10);
    assert!(matches!(scheduler.foresee("a", 600_000), Err(Refusal::Overloaded { .. })));
    assert_eq!(scheduler.foresee("a", 600), Ok(()));
    assert!(admit(&mut scheduler, 100, "b", 4000));
    assert!(!admit(&mut scheduler, 101, "b", 4000), "past half the queue");

    (0..10).chain([100]).for_each(|job| scheduler.remove(job));
    assert_eq!((scheduler.fullness(), scheduler.waiting_pairs()), (0.0, 0));
    assert_eq!(scheduler.foresee("a", 600_000), Ok(()));
}

#[test]
fn memory_fills_the_queue_too() {
    let mut scheduler = pool(Policy::Fastest);
    let heavy = Demand { memory_bytes: 250, ..demand("a", 1, Backend::Auto) };
    assert_eq!((0..9).filter(|&job| scheduler.admit(job, heavy.clone(), 0.0).is_ok()).count(), 4);
}

#[test]
fn an_idle_service_admits_any_batch_and_still_has_room_for_small_ones() {
    let mut scheduler = pool(Policy::Fastest);
    let jobs = [(0, 1_000_000), (1, 1_000_000), (2, 1_000_000), (3, 1)];
    let admitted = jobs.map(|(job, pairs)| admit(&mut scheduler, job, "a", pairs));
    assert_eq!(admitted, [true, true, false, true]);
}

#[test]
fn fastest_keeps_work_from_a_slow_card_until_the_queue_is_long() {
    let mut scheduler = pool(Policy::Fastest);
    let card = add(&mut scheduler, Kind::Card, 1, 0.2);
    admit(&mut scheduler, 0, "a", 100);
    assert_eq!(scheduler.pull(card, 0.0), None);
    admit(&mut scheduler, 1, "a", 4000);
    assert!(scheduler.pull(card, 0.0).is_some());
}

#[test]
fn fastest_waits_for_a_fast_card_but_not_for_a_stalled_one() {
    let mut scheduler = pool(Policy::Fastest);
    add(&mut scheduler, Kind::Card, 6, 1e-5);
    admit(&mut scheduler, 0, "a", 20);
    assert_eq!(scheduler.pull(CPU, 0.0), None);
    assert!(scheduler.pull(CPU, 0.021).is_some());
}

#[test]
fn cards_first_gives_the_cpu_only_what_no_idle_card_takes() {
    let mut scheduler = pool(Policy::CardsFirst);
    let cards = [(); 2].map(|()| add(&mut scheduler, Kind::Card, 1, 5.0));
    admit(&mut scheduler, 0, "a", 100);
    assert!(scheduler.pull(cards[0], 0.0).is_some());
    assert_eq!((scheduler.pull(CPU, 9.0), scheduler.pull(cards[0], 9.0)), (None, None));
    assert!(scheduler.pull(cards[1], 9.0).is_some());
    assert!(scheduler.pull(CPU, 9.0).is_some());
    assert!(scheduler.pull(cards[0], 9.0).is_some(), "one chunk ahead");
    assert_eq!(scheduler.pull(cards[0], 9.0), None, "and no more");
}

#[test]
fn small_requests_share_a_card_but_cpu_work_stays_off_it() {
    let mut scheduler = pool(Policy::CardsFirst);
    let card = add(&mut scheduler, Kind::Card, 6, 1.0);
    for (job, backend) in (0..).zip([Backend::Auto, Backend::Cpu, Backend::Fpga, Backend::Auto]) {
        scheduler.admit(job, demand("a", 2, backend), 0.0).unwrap();
    }
    assert_eq!(scheduler.pull(card, 0.0).unwrap().pairs, 6);
    assert_eq!(scheduler.complete(card, 6, 6.0), [0, 2, 3]);
}

#[test]
fn a_card_switches_programs_rarely_but_does_switch() {
    let (mut scheduler, mut now) = (pool(Policy::Fastest), 0.0);
    let card = add(&mut scheduler, Kind::Card, 1, MILLISECOND);
    for (job, curve) in (0..).zip(CURVES) {
        let class = Class { curve, checks: false };
        scheduler.admit(job, Demand { class, ..demand("a", 2000, Backend::Fpga) }, 0.0).unwrap();
    }
    let jobs: Vec<_> = (0..40).map(|_| turn(&mut scheduler, card, &mut now).0).collect();
    assert_eq!(jobs.chunk_by(PartialEq::eq).count(), 5);
}

#[test]
fn a_failed_cards_work_falls_back_unless_it_may_not() {
    let mut scheduler = pool(Policy::CardsFirst);
    let card = add(&mut scheduler, Kind::Card, 4, 1.0);
    scheduler.admit(0, demand("a", 2, Backend::Auto), 0.0).unwrap();
    scheduler.admit(1, demand("a", 2, Backend::Fpga), 0.0).unwrap();
    scheduler.pull(card, 0.0).unwrap();
    assert_eq!(scheduler.fail(card), [1]);
    assert_eq!(scheduler.pull(CPU, 0.0).unwrap().slices[0].units, 0..2);
    assert_eq!(scheduler.complete(CPU, 2, 1.0), [0]);
    assert_eq!(scheduler.fallback_pairs(), 2);
    assert_eq!(scheduler.admit(2, demand("a", 1, Backend::Fpga), 1.0), Err(Refusal::NoDevice));
}

#[test]
fn a_withdrawn_card_finishes_what_it_holds() {
    let mut scheduler = pool(Policy::Fastest);
    let card = add(&mut scheduler, Kind::Card, 4, 1.0);
    scheduler.admit(0, demand("a", 4, Backend::Fpga), 0.0).unwrap();
    scheduler.pull(card, 0.0).unwrap();
    assert!(scheduler.withdraw(card).is_empty());
    assert_eq!(scheduler.complete(card, 4, 4.0), [0]);
}

#[test]
fn a_removed_job_never_completes() {
    let mut scheduler = pool(Policy::Fastest);
    admit(&mut scheduler, 0, "a", 30);
    scheduler.pull(CPU, 0.0).unwrap();
    scheduler.remove(0);
    assert!(scheduler.complete(CPU, 25, 1.0).is_empty());
    assert_eq!(scheduler.pull(CPU, 1.0), None);
}

#[test]
fn chunks_follow_measured_speed_and_ignore_refused_points() {
    let mut scheduler = pool(Policy::Fastest);
    admit(&mut scheduler, 0, "a", 100_000);
    let mut now = 0.0;
    let mut settled_size = |pace: Seconds, valid: bool| {
        let mut pairs = 0;
        for _ in 0..30 {
            pairs = scheduler.pull(CPU, now).unwrap().pairs;
            now += pairs as f64 * pace;
            scheduler.complete(CPU, if valid { pairs } else { 0 }, now);
        }
        pairs
    };
    assert_eq!(settled_size(1e-7, false), 25);
    assert!((99..=100).contains(&settled_size(0.25e-3, true)));
}
