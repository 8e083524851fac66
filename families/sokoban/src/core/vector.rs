//! The mapper compiled a second time, for processors with AVX2. It is the same source, so it
//! gives the same map.
#![allow(unsafe_code)]

use super::{Cells, Map, Room};

pub(super) fn spread<C: Cells>(
    map: &mut Map<C>,
    room: Room<C>,
    most_states: &dyn Fn(u32) -> usize,
) -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<C: Cells>(
            map: &mut Map<C>,
            room: Room<C>,
            most_states: &dyn Fn(u32) -> usize,
        ) -> bool {
            map.spread(room, most_states)
        }

        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has every feature that the function is compiled for.
            return unsafe { with_avx2(map, room, most_states) };
        }
    }
    map.spread(room, most_states)
}
