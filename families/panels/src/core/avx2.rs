//! The kernel for x86 processors with AVX2: one byte lane for each step.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::board::{Board, Kernel, STEPS, Taken};
use crate::puzzle::Arrangement;

/// Proof that this processor has AVX2, BMI1, BMI2 and POPCNT: only [`Avx2::detect`] makes one.
#[derive(Clone, Copy)]
pub struct Avx2(());

/// For each byte, the positions of its set bits.
static POSITIONS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        }
        at += 1;
    }
    table
};

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// Runs work that is marked `#[inline(always)]`, compiled for these instructions.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(work) }
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn free_steps<const WIDE: bool>(self, board: &Board, at: Arrangement, taken: Taken) -> u64 {
        let [low, high] = at.words();
        // SAFETY: `self` proves that the processor has AVX2. Each load reads 32 bytes from a
        // slice of 32.
        unsafe {
            let unpack = |word: u64| {
                let packed = _mm256_set1_epi64x(word as i64);
                let bytes = _mm256_unpacklo_epi8(packed, _mm256_srli_epi16::<4>(packed));
                _mm256_and_si256(bytes, _mm256_set1_epi8(7))
            };
            let stops = [unpack(low), unpack(high)];
            let taken = _mm_set_epi64x((taken >> 64) as i64, taken as i64);
            let taken = _mm256_broadcastsi128_si256(taken);
            let panel_of_step = _mm256_setr_epi64x(
                0x0303_0202_0101_0000,
                0x0707_0606_0505_0404,
                0x0b0b_0a0a_0909_0808,
                0x0f0f_0e0e_0d0d_0c0c,
            );
            let mut steps = 0;
            for half in 0..=usize::from(WIDE) {
                let load = |table: &[u8; STEPS]| {
                    _mm256_loadu_si256(table[32 * half..32 * half + 32].as_ptr().cast())
                };
                let stop = _mm256_shuffle_epi8(stops[half], panel_of_step);
                let entered = _mm256_shuffle_epi8(taken, _mm256_add_epi8(stop, load(&board.ahead)));
                let key = load(&board.key);
                let mut key_stop = _mm256_shuffle_epi8(stops[0], key);
                if WIDE {
                    let in_high = _mm256_slli_epi16::<3>(key);
                    let high_stop = _mm256_shuffle_epi8(stops[1], key);
                    key_stop = _mm256_blendv_epi8(key_stop, high_stop, in_high);
                }
                let blocked = _mm256_and_si256(entered, load(&board.face));
                let pinned = _mm256_xor_si256(key_stop, load(&board.ring));
                let ended = _mm256_cmpeq_epi8(stop, load(&board.end));
                let refused = _mm256_or_si256(_mm256_or_si256(blocked, pinned), ended);
                let free = _mm256_cmpeq_epi8(refused, _mm256_setzero_si256());
                steps |= u64::from(_mm256_movemask_epi8(free) as u32) << (32 * half);
            }
            steps
        }
    }

    #[inline(always)]
    fn list<const WIDE: bool>(self, steps: u64, base: u32, out: &mut [u32; STEPS]) -> usize {
        // SAFETY: `self` proves that the processor has AVX2.
        let (mut first, mut written) = (unsafe { _mm256_set1_epi32(base as i32) }, 0);
        for part in 0..if WIDE { 8 } else { 4 } {
            if part == 5 && steps >> 40 == 0 {
                break;
            }
            let byte = (steps >> (8 * part)) as u8;
            let positions = i64::from_le_bytes(POSITIONS[usize::from(byte)]);
            // SAFETY: `self` proves that the processor has AVX2. Each of at most seven earlier
            // parts added at most 8 to `written`, so eight more numbers fit in the 64 of `out`.
            unsafe {
                let positions = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(positions));
                let slots = out.as_mut_ptr().add(written);
                _mm256_storeu_si256(slots.cast(), _mm256_add_epi32(positions, first));
                first = _mm256_add_epi32(first, _mm256_set1_epi32(8));
            }
            written += byte.count_ones() as usize;
        }
        written
    }

    #[inline(always)]
    fn fetch(self, address: *const u8) {
        // SAFETY: a prefetch reads nothing, so any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
}
