//! The real scheduler and planner among simulated machines. Whatever the coordinator does is really
//! done, and takes the CPU time that it took: in turn under its lock, or side by side on its cores.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use levelmill_built_in::BUILT_IN;
use levelmill_campaign::Campaign;
use levelmill_coordinator::scheduler::{
    Ask, Control, Delivery, Errand, Job, Now, Proofs, Resources, Scheduler, Task, task_of,
};
use levelmill_planner::Planner;
use levelmill_proto::{Directions, Unit, UnitResult};

use super::{
    machine::{Call, Machine},
    tape::Tape,
};
use crate::measure::timed;

const JOB: &str = "job";
const COORDINATOR_CORES: usize = 16;
/// Each way, within one data centre.
const LATENCY: Duration = Duration::from_micros(250);
/// What gRPC and the kernel take of a core for one call.
const CALL_CPU: Duration = Duration::from_micros(200);
const SAVE_EVERY: Duration = Duration::from_millis(100);
const SWEEP_EVERY: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Setup {
    pub workers: usize,
    pub threads_each: usize,
    pub proofs: Proofs,
    /// When to stop, if the job has not.
    pub time_limit: Duration,
}

pub struct Ending {
    pub wall: Duration,
    /// The time of all threads, and that under the coordinator's lock.
    pub worked: Duration,
    pub serial: Duration,
    pub campaign: Campaign,
}

/// What a call has asked for, and so which of a machine's calls its reply ends.
#[derive(Clone, Copy)]
struct Asked {
    is_report: bool,
    units: Option<Ask>,
}

enum Event {
    Arrive(usize, Call),
    Admitted(usize, Vec<(Task, Delivery)>, Asked),
    Reply(usize, Directions, Asked),
    Work(usize),
    Beat(usize),
    Proved(Errand, String, Duration),
    Save,
    Sweep,
}

struct World<'a> {
    tape: &'a Tape,
    scheduler: Scheduler,
    machines: Vec<Machine>,
    events: BTreeMap<(Duration, u64), Event>,
    events_made: u64,
    began: Now,
    clock: Duration,
    /// When the lock and each core are next free.
    lock: Duration,
    cores: [Duration; COORDINATOR_CORES],
    serial: Duration,
    provers_busy: usize,
    /// Leases that are held until there is work.
    waiting: VecDeque<(usize, Ask)>,
}

pub fn simulate(tape: &Tape, setup: Setup) -> Ending {
    let mut world = World {
        tape,
        scheduler: Scheduler::new(setup.proofs),
        machines: (0..setup.workers).map(|_| Machine::new(setup.threads_each)).collect(),
        events: BTreeMap::new(),
        events_made: 0,
        began: Now::read(),
        clock: Duration::ZERO,
        lock: Duration::ZERO,
        cores: Default::default(),
        serial: Duration::ZERO,
        provers_busy: 0,
        waiting: VecDeque::new(),
    };
    let planner = Planner::new(tape.plan.clone(), BUILT_IN).unwrap();
    let families = Vec::from_iter(planner.open_families());
    world.scheduler.install(JOB.into(), Job::new(planner, Control::default()));
    for at in 0..setup.workers {
        let (name, threads) = (format!("w{at}"), setup.threads_each as u32);
        let resources = Resources { threads, memory: 0 };
        world.scheduler.join(at as u64, &name, resources, families.clone(), world.began).unwrap();
        world.machines[at].follow(world.scheduler.directions(&[]), Duration::ZERO);
        world.at(Duration::ZERO, Event::Work(at));
        world.at(world.heartbeat_every() * at as u32 / setup.workers as u32, Event::Beat(at));
    }
    world.at(SAVE_EVERY, Event::Save);
    world.at(SWEEP_EVERY, Event::Sweep);
    while !world.scheduler.jobs[JOB].planner.is_finished() && world.clock < setup.time_limit {
        let ((time, _), event) = world.events.pop_first().unwrap();
        world.clock = time;
        world.handle(event);
    }
    Ending {
        wall: world.clock.max(world.lock),
        worked: world.machines.iter().map(|machine| machine.worked(world.clock)).sum(),
        serial: world.serial,
        campaign: world.scheduler.jobs[JOB].planner.snapshot().assemble(),
    }
}

impl World<'_> {
    fn at(&mut self, time: Duration, event: Event) {
        self.events_made += 1;
        self.events.insert((time, self.events_made), event);
    }

    fn heartbeat_every(&self) -> Duration {
        Duration::from_millis(self.scheduler.directions(&[]).heartbeat_ms.into())
    }

    fn locked<T>(&mut self, change: impl FnOnce(&mut Scheduler, Now) -> T) -> T {
        let start = self.clock.max(self.lock);
        let now = Now { steady: self.began.steady + start, ..self.began };
        let (value, cpu) = timed(|| change(&mut self.scheduler, now));
        (self.lock, self.serial) = (start + cpu, self.serial + cpu);
        value
    }

    /// Returns when the work ends.
    fn on_a_core(&mut self, from: Duration, cpu: Duration) -> Duration {
        let core = self.cores.iter_mut().min().unwrap();
        *core = from.max(*core) + cpu;
        *core
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Work(at) => self.work(at),
            Event::Beat(at) => {
                self.at(
                    self.clock + LATENCY,
                    Event::Arrive(at, self.machines[at].heartbeat(self.clock)),
                );
                self.at(self.clock + self.heartbeat_every(), Event::Beat(at));
            }
            Event::Arrive(at, call) => self.arrive(at, call),
            Event::Admitted(at, deliveries, asked) => self.deliver(at, deliveries, asked),
            Event::Reply(at, directions, asked) => {
                let machine = &mut self.machines[at];
                machine.is_asking &= asked.units.is_none();
                if asked.is_report {
                    machine.on_reported();
                }
                machine.follow(directions, self.clock);
                self.work(at);
            }
            Event::Proved(errand, key, cpu) => {
                self.provers_busy -= 1;
                let proof = errand.entry.take_as_proven(key);
                self.locked(|scheduler, now| scheduler.on_proved(&errand, Ok(proof), cpu, now));
                self.wake();
            }
            Event::Save => self.save(),
            Event::Sweep => {
                self.locked(Scheduler::sweep);
                self.wake();
                self.at(self.clock + SWEEP_EVERY, Event::Sweep);
            }
        }
    }

    fn work(&mut self, at: usize) {
        for end in self.machines[at].work(self.tape, self.clock) {
            self.at(end, Event::Work(at));
        }
        while let Some(call) = self.machines[at].next_call(self.clock) {
            self.at(self.clock + LATENCY, Event::Arrive(at, call));
        }
    }

    fn arrive(&mut self, at: usize, call: Call) {
        let (results, asked) = match call {
            Call::Lease(ask) => (Vec::new(), Asked { is_report: false, units: Some(ask) }),
            Call::Report(results, units) => (results, Asked { is_report: true, units }),
            Call::Heartbeat(units) => {
                let units =
                    units.into_iter().map(|(key, ticks)| (task_of(Some(key)).unwrap(), ticks));
                let directions = self.locked(|scheduler, now| {
                    scheduler.greet(at as u64, now).unwrap();
                    let cancel = scheduler.on_heartbeat(at as u64, units.collect(), now);
                    scheduler.directions(&cancel)
                });
                let (end, asked) =
                    (self.on_a_core(self.lock, CALL_CPU), Asked { is_report: false, units: None });
                return self.at(end + LATENCY, Event::Reply(at, directions, asked));
            }
        };
        let author = format!("w{at}").into();
        let admit = |mut result: UnitResult| {
            let task = task_of(result.key.take()).unwrap();
            let admit =
                |plan: std::sync::Arc<_>| Delivery::admit(result, task.1, &author, &plan, BUILT_IN);
            let delivery = self.scheduler.plan_for(&task).map_or(Ok(Delivery::Unread), admit);
            (task, delivery.unwrap())
        };
        let (deliveries, cpu) = timed(|| results.into_iter().map(admit).collect());
        let end = self.on_a_core(self.clock, CALL_CPU + cpu);
        self.at(end, Event::Admitted(at, deliveries, asked));
    }

    fn deliver(&mut self, at: usize, deliveries: Vec<(Task, Delivery)>, asked: Asked) {
        let mut cancel = Vec::new();
        if asked.is_report {
            cancel = self.locked(|scheduler, now| {
                for (task, delivery) in deliveries {
                    scheduler.on_delivery(at as u64, &task, delivery, now);
                }
                scheduler.withdraw_unwanted(at as u64, now)
            });
        }
        if self.answer(at, &cancel, asked) || asked.is_report {
            self.wake();
        }
    }

    /// Replies, or holds a lease that finds no work. Says whether it granted any.
    fn answer(&mut self, at: usize, cancel: &[Task], asked: Asked) -> bool {
        let lease = |ask| self.locked(|scheduler, now| scheduler.lease(at as u64, ask, now));
        let grants = asked.units.map(lease).unwrap_or_default();
        let is_granted = !grants.is_empty();
        match asked.units.filter(|ask| !is_granted && !asked.is_report && ask.idle_threads > 0) {
            Some(ask) => self.waiting.push_back((at, ask)),
            None => {
                let (units, cpu) = timed(|| grants.into_iter().map(Unit::from).collect());
                let directions = Directions { units, ..self.scheduler.directions(cancel) };
                self.at(self.lock + cpu + LATENCY, Event::Reply(at, directions, asked));
            }
        }
        is_granted
    }

    /// After a change, held leases are tried until one finds nothing, and idle provers look for work.
    fn wake(&mut self) {
        while let Some((at, ask)) = self.waiting.pop_front()
            && self.answer(at, &[], Asked { is_report: false, units: Some(ask) })
        {}
        while self.provers_busy < COORDINATOR_CORES
            && let Some(errand) = self.locked(Scheduler::next_proof)
        {
            self.provers_busy += 1;
            let run = self.tape.proof(&errand.entry.proof_request());
            let end = self.on_a_core(self.lock, run.cpu);
            self.at(end, Event::Proved(errand, run.outcome.to_string(), run.cpu));
        }
    }

    /// The store itself is beside the path of a job, and takes no time here.
    fn save(&mut self) {
        let batch = |scheduler: &mut Scheduler, _| {
            let job = scheduler.jobs.get_mut(JOB).unwrap();
            let extent = job.next_batch().extent();
            job.ledger.on_written(extent);
            extent.is_full()
        };
        while self.locked(batch) {}
        self.at(self.clock + SAVE_EVERY, Event::Save);
    }
}
