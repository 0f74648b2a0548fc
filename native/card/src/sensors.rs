//! What a board reports of its own condition, and how hard the card may then work.

use crate::registers::{SENSORS_HAS_POWER, SENSORS_POWER, SENSORS_TEMPERATURE};

/// The part of its time for which a card may work, in each power state.
const DUTY: [f64; 4] = [1.0, 0.75, 0.5, 0.25];
/// Each of these temperatures, in °C, counts as one more power state. The FPGAs are rated to 100.
const HOT: [f64; 3] = [85.0, 90.0, 95.0];

/// A board's readings. Each is `None` on a board without that sensor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sensors {
    /// From 0 for normal to 3 for critical.
    pub power_state: Option<u32>,
    /// The die's temperature.
    pub celsius: Option<f64>,
}

impl Sensors {
    pub(crate) fn from_register(word: u32) -> Self {
        let code = SENSORS_TEMPERATURE.get(word);
        Self {
            power_state: (SENSORS_HAS_POWER.get(word) == 1).then_some(SENSORS_POWER.get(word)),
            // AMD's UG580 gives this for a SYSMONE4 with its on-chip reference.
            celsius: (code != 0).then(|| f64::from(code) * 509.314 / 65536.0 - 280.231),
        }
    }

    /// The part of its time for which the card may work. It is never 0, so that no work is stranded.
    pub fn duty(self) -> f64 {
        let heat = HOT.iter().filter(|&&hot| self.celsius.is_some_and(|now| now >= hot)).count();
        DUTY[heat.max(self.power_state.unwrap_or(0) as usize)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worse_reading_sets_the_duty() {
        let power = |state| SENSORS_HAS_POWER.put(1) | SENSORS_POWER.put(state);
        let (mild, hot) = (41_849, 47_800);
        assert_eq!(Sensors::from_register(0), Sensors::default());
        assert_eq!(Sensors::from_register(mild).celsius.map(f64::round), Some(45.0));
        let words = [0, power(0) | mild, power(1) | mild, power(1) | hot, power(3)];
        let duties = words.map(|word| Sensors::from_register(word).duty());
        assert_eq!(duties, [1.0, 1.0, 0.75, 0.5, 0.25]);
    }
}
