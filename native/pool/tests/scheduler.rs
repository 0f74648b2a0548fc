//! The scheduler's rules, one at a time.

use pairingd_arithmetic::Curve;
use pairingd_batch::{Backend, Class};
use pairingd_pool::scheduler::{
    Capacity, Chunk, Demand, Geometry, JobId, Policy, ProcessorId, ProcessorKind, Rejection,
    Scheduler, Seconds,
};

const CPU: ProcessorId = 0;
const MILLISECOND: Seconds = 1e-3;
const CURVES: [Curve; 2] = [Curve::Bls12_381, Curve::Bn254];

/// One CPU thread that takes a millisecond a pair, behind a queue of ten seconds.
fn pool(policy: Policy) -> Scheduler {
    let mut scheduler = Scheduler::new(policy, Capacity { seconds: 10.0, bytes: 1000 });
    add(&mut scheduler, ProcessorKind::Cpu, 1, MILLISECOND);
    scheduler
}

fn add(scheduler: &mut Scheduler, kind: ProcessorKind, width: usize, pace: Seconds) -> ProcessorId {
    let worker = scheduler.add_processor(kind);
    scheduler.enlist(
        worker,
        Geometry { width, known: 0, prepares: kind == ProcessorKind::Card, emulated: false },
        &CURVES.map(|curve| (curve, pace)),
    );
    worker
}

fn demand(tenant: &str, pairs: usize, backend: Backend) -> Demand {
    Demand {
        tenant: tenant.into(),
        class: Class { curve: Curve::Bls12_381, kind: "values", on_cards: true },
        backend,
        weight: 1.0,
        shared_g2: false,
        units: vec![1; pairs],
        body_bytes: 600 * pairs,
        memory_bytes: 0,
    }
}

fn admit(scheduler: &mut Scheduler, job: JobId, tenant: &str, pairs: usize) -> bool {
    scheduler.admit(job, demand(tenant, pairs, Backend::Auto), 0.0).is_ok()
}

/// Ends a processor's oldest chunk, and returns the jobs that this completes.
fn end(scheduler: &mut Scheduler, id: ProcessorId, chunk: &Chunk, now: Seconds) -> Vec<JobId> {
    scheduler.end_chunk(id, chunk.pairs, now);
    scheduler.complete(chunk)
}

/// Runs one chunk at a millisecond a pair, and returns its first job and its size.
fn turn(scheduler: &mut Scheduler, worker: ProcessorId, now: &mut Seconds) -> (JobId, usize) {
    let chunk = scheduler.pull(worker, *now).expect("work waits");
    *now += chunk.pairs as f64 * MILLISECOND;
    end(scheduler, worker, &chunk, *now);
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

/// Checks take the CPU an eighth of a value's time, and the card as long as a value. Each job has
/// its own tenant. Returns the jobs of the next four chunks of the CPU, and then of the card.
fn values_and_checks(checks: usize, values: usize, backend: Backend) -> [Vec<JobId>; 2] {
    let mut scheduler = pool(Policy::Fastest);
    let card = add(&mut scheduler, ProcessorKind::Card, 8, MILLISECOND / 4.0);
    let checking = |pairs, backend| {
        let plain = demand("checks", pairs, backend);
        Demand { class: Class { kind: "checks", ..plain.class }, ..plain }
    };
    let mut now = 0.0;
    let mut run = |scheduler: &mut Scheduler, id| {
        let chunk = scheduler.pull(id, now)?;
        let speed = match (id, chunk.class.kind) {
            (CPU, "checks") => 8.0,
            (CPU, _) => 1.0,
            _ => 4.0,
        };
        now += chunk.pairs as f64 * MILLISECOND / speed;
        end(scheduler, id, &chunk, now);
        Some(chunk.slices[0].job)
    };
    scheduler.admit(9, checking(3000, Backend::Cpu), 0.0).unwrap();
    while run(&mut scheduler, CPU).is_some() {}
    scheduler.admit(0, checking(checks, backend), 0.0).unwrap();
    if values > 0 {
        assert!(admit(&mut scheduler, 1, "values", values));
    }
    [CPU, card].map(|id| (0..4).filter_map(|_| run(&mut scheduler, id)).collect())
}

#[test]
fn each_kind_of_work_goes_where_it_is_cheapest() {
    assert_eq!(values_and_checks(3000, 3000, Backend::Auto), [[0; 4], [1; 4]]);
}

#[test]
fn a_card_takes_dearer_work_that_has_no_rival_or_would_wait_long_or_asks_for_it() {
    for (checks, values, backend) in
        [(3000, 0, Backend::Auto), (20_000, 3000, Backend::Auto), (3000, 3000, Backend::Fpga)]
    {
        let [_, on_card] = values_and_checks(checks, values, backend);
        assert!(on_card.contains(&0), "{checks} checks and {values} values on {backend:?}");
    }
}

#[test]
fn a_slow_card_takes_enough_pairs_to_repay_preparing_their_point() {
    let size = |shared_g2, backend| {
        let mut scheduler = pool(Policy::CardsFirst);
        let card = add(&mut scheduler, ProcessorKind::Card, 8, 0.05);
        scheduler.admit(0, Demand { shared_g2, ..demand("a", 100, backend) }, 0.0).unwrap();
        scheduler.pull(card, 0.0).unwrap().pairs
    };
    assert_eq!(size(true, Backend::Fpga), 40);
    assert_eq!([size(false, Backend::Fpga), size(true, Backend::Auto)], [8, 8]);
}

#[test]
fn a_jobs_last_chunks_shrink_while_another_thread_is_busy() {
    let (mut scheduler, mut now) = (pool(Policy::CardsFirst), 0.0);
    let other = add(&mut scheduler, ProcessorKind::Cpu, 1, MILLISECOND);
    admit(&mut scheduler, 0, "a", 24 + 48);
    assert_eq!(scheduler.pull(other, now).unwrap().pairs, 24);
    assert_eq!([(); 3].map(|()| turn(&mut scheduler, CPU, &mut now).1), [24, 16, 8]);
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
    assert!(matches!(scheduler.check_room("a", 600_000), Err(Rejection::Overloaded { .. })));
    assert_eq!(scheduler.check_room("a", 600), Ok(()));
    assert!(admit(&mut scheduler, 100, "b", 4000));
    assert!(!admit(&mut scheduler, 101, "b", 4000), "past half the queue");

    (0..10).chain([100]).for_each(|job| scheduler.remove(job));
    assert_eq!((scheduler.fullness(), scheduler.waiting_pairs()), (0.0, 0));
    assert_eq!(scheduler.check_room("a", 600_000), Ok(()));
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
    let card = add(&mut scheduler, ProcessorKind::Card, 1, 5.0 * MILLISECOND);
    admit(&mut scheduler, 0, "a", 10);
    assert_eq!(scheduler.pull(card, 0.0), None);
    admit(&mut scheduler, 1, "a", 4000);
    let chunk = scheduler.pull(card, 0.0).unwrap();
    assert!(chunk.slices.iter().all(|slice| slice.job == 1), "the short job waits for the CPU");
}

#[test]
fn fastest_waits_for_a_fast_card_but_not_for_a_stalled_one() {
    let mut scheduler = pool(Policy::Fastest);
    add(&mut scheduler, ProcessorKind::Card, 6, 1e-5);
    admit(&mut scheduler, 0, "a", 20);
    assert_eq!(scheduler.pull(CPU, 0.0), None);
    assert!(scheduler.pull(CPU, 0.021).is_some());
}

#[test]
fn cards_first_gives_the_cpu_only_what_no_idle_card_takes() {
    let mut scheduler = pool(Policy::CardsFirst);
    let cards = [(); 2].map(|()| add(&mut scheduler, ProcessorKind::Card, 1, 5.0));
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
    let card = add(&mut scheduler, ProcessorKind::Card, 6, 1.0);
    for (job, backend) in (0..).zip([Backend::Auto, Backend::Cpu, Backend::Fpga, Backend::Auto]) {
        scheduler.admit(job, demand("a", 2, backend), 0.0).unwrap();
    }
    let chunk = scheduler.pull(card, 0.0).unwrap();
    assert_eq!(chunk.pairs, 6);
    assert_eq!(end(&mut scheduler, card, &chunk, 6.0), [0, 2, 3]);
}

#[test]
fn a_card_switches_programs_rarely_but_does_switch() {
    let (mut scheduler, mut now) = (pool(Policy::Fastest), 0.0);
    let card = add(&mut scheduler, ProcessorKind::Card, 1, MILLISECOND);
    for (job, curve) in (0..).zip(CURVES) {
        let class = Class { curve, kind: "values", on_cards: true };
        scheduler.admit(job, Demand { class, ..demand("a", 2000, Backend::Fpga) }, 0.0).unwrap();
    }
    let jobs: Vec<_> = (0..40).map(|_| turn(&mut scheduler, card, &mut now).0).collect();
    assert_eq!(jobs.chunk_by(PartialEq::eq).count(), 10);
}

#[test]
fn a_failed_cards_work_falls_back_unless_it_may_not() {
    let mut scheduler = pool(Policy::CardsFirst);
    let card = add(&mut scheduler, ProcessorKind::Card, 4, 1.0);
    scheduler.admit(0, demand("a", 2, Backend::Auto), 0.0).unwrap();
    scheduler.admit(1, demand("a", 2, Backend::Fpga), 0.0).unwrap();
    scheduler.pull(card, 0.0).unwrap();
    assert_eq!(scheduler.fail(card), [1]);
    let chunk = scheduler.pull(CPU, 0.0).unwrap();
    assert_eq!(chunk.slices[0].units, 0..2);
    assert_eq!(end(&mut scheduler, CPU, &chunk, 1.0), [0]);
    assert_eq!(scheduler.fallback_pairs(), 2);
    assert_eq!(scheduler.admit(2, demand("a", 1, Backend::Fpga), 1.0), Err(Rejection::NoDevice));
}

#[test]
fn a_withdrawn_card_finishes_what_it_holds() {
    let mut scheduler = pool(Policy::Fastest);
    let card = add(&mut scheduler, ProcessorKind::Card, 4, 1.0);
    scheduler.admit(0, demand("a", 4, Backend::Fpga), 0.0).unwrap();
    let chunk = scheduler.pull(card, 0.0).unwrap();
    assert!(scheduler.withdraw(card).is_empty());
    assert_eq!(end(&mut scheduler, card, &chunk, 4.0), [0]);
}

#[test]
fn a_removed_job_never_completes() {
    let mut scheduler = pool(Policy::Fastest);
    admit(&mut scheduler, 0, "a", 30);
    let chunk = scheduler.pull(CPU, 0.0).unwrap();
    scheduler.remove(0);
    assert!(end(&mut scheduler, CPU, &chunk, 1.0).is_empty());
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
            scheduler.end_chunk(CPU, if valid { pairs } else { 0 }, now);
        }
        pairs
    };
    assert_eq!(settled_size(1e-7, false), 24);
    assert_eq!(settled_size(0.5e-3, true), 48);
    assert_eq!(settled_size(1e-7, true), 96, "no more than 100 ms of whole pairings");
}

#[test]
fn a_tenant_gets_its_weight_of_a_busy_pool_whatever_the_size_of_its_requests() {
    for light_pairs in [1, 1000] {
        let (mut scheduler, mut now) = (pool(Policy::Fastest), 0.0);
        let heavy = Demand { weight: 3.0, ..demand("heavy", 50_000, Backend::Auto) };
        scheduler.admit(0, heavy, now).unwrap();
        let (mut pairs, mut light) = ([0, 0], 1..);
        while now < 20.0 {
            if scheduler.waiting_pairs() <= 50_000 - pairs[0] {
                assert!(admit(&mut scheduler, light.next().unwrap(), "light", light_pairs));
            }
            let (job, size) = turn(&mut scheduler, CPU, &mut now);
            pairs[usize::from(job > 0)] += size;
        }
        assert!((pairs[0] as f64 / pairs[1] as f64 - 3.0).abs() < 0.1, "{pairs:?}");
    }
}

#[test]
fn short_jobs_of_any_tenant_and_kind_share_the_cpus_lanes_and_one_alone_does_not_wait() {
    let mut scheduler = pool(Policy::Fastest);
    let of = |curve, kind, on_cards| Demand {
        class: Class { curve, kind, on_cards },
        ..demand("c", 2, Backend::Auto)
    };
    assert!(admit(&mut scheduler, 0, "a", 1) && admit(&mut scheduler, 1, "b", 1));
    scheduler.admit(2, of(Curve::Bls12_381, "checks", true), 0.0).unwrap();
    scheduler.admit(3, of(Curve::Bn254, "values", true), 0.0).unwrap();
    scheduler.admit(4, of(Curve::Bls12_381, "points", false), 0.0).unwrap();
    let mut next = || {
        let chunk = scheduler.pull(CPU, 0.0).unwrap();
        end(&mut scheduler, CPU, &chunk, 0.0)
    };
    assert_eq!([next(), next(), next()], [vec![0, 1, 2], vec![3], vec![4]]);
}

#[test]
fn work_that_only_the_cpu_can_do_stays_off_the_cards() {
    let mut scheduler = pool(Policy::CardsFirst);
    let card = add(&mut scheduler, ProcessorKind::Card, 8, 1e-5);
    let points = |backend| {
        let demand = demand("a", 100, backend);
        Demand { class: Class { on_cards: false, ..demand.class }, ..demand }
    };
    assert_eq!(scheduler.admit(0, points(Backend::Fpga), 0.0), Err(Rejection::NoDevice));
    scheduler.admit(1, points(Backend::Auto), 0.0).unwrap();
    assert_eq!(scheduler.pull(card, 0.0), None);
    admit(&mut scheduler, 2, "b", 1);
    assert_eq!(scheduler.pull_cpu_only(CPU, 0.0).unwrap().slices[0].job, 1);
    assert_eq!(scheduler.fallback_pairs(), 0);
}
