/* The baseline: Pig with hold-at-20, and random four-player family Manresa, each written for speed alone.
 *
 * Rules and strategies are constants, no move is listed or checked, and only wins and rounds are counted.
 * The streams are the engine's, so both sides play the very same games, which the benchmark checks. */
#include <stdint.h>

typedef uint64_t u64;

static inline u64 mix(u64 z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

static inline unsigned below(u64 *stream, unsigned count) {
    return (unsigned __int128)mix(*stream += 0x9E3779B97F4A7C15u) * count >> 64;
}

/* salts: the die. totals: rounds, then games won by each seat. */
void pig(u64 seed_key, u64 games, const u64 *salts, u64 *totals) {
    for (u64 game = 0; game < games; game++) {
        u64 die = mix(mix(seed_key ^ game) ^ salts[0]);
        int mine = 0, theirs = 0;
        for (unsigned turn = 0;; turn++) {
            int sum = 0, enough = 100 - mine < 20 ? 100 - mine : 20;
            do {
                unsigned face = below(&die, 6);
                if (face == 0) {
                    sum = 0;
                    break;
                }
                sum += face + 1;
            } while (sum < enough);
            sum += mine;
            if (sum >= 100) {
                totals[0] += turn / 2 + 1;
                totals[1 + turn % 2]++;
                break;
            }
            mine = theirs;
            theirs = sum;
        }
    }
}

/* A hand or a cost is one word, with 16 bits for each resource.
 * salts: class cards, three dice, four seats. costs: [class][stage].
 * totals: rounds, then twelfths of a win for each seat. */
void manresa(u64 seed_key, u64 games, const u64 *salts, const u64 *costs, u64 *totals) {
    static const unsigned snake[8] = {0, 1, 2, 3, 3, 2, 1, 0};
    const u64 guards = 0x8000800080008000u;
    uint8_t nth_free[256][8];
    for (unsigned free = 0; free < 256; free++)
        for (unsigned box = 0, n = 0; box < 8; box++)
            if (free >> box & 1) nth_free[free][n++] = box;

    for (u64 game = 0; game < games; game++) {
        u64 key = mix(seed_key ^ game), streams[8], hand[4] = {0};
        for (int i = 0; i < 8; i++) streams[i] = mix(key ^ salts[i]);
        const u64 *next_cost[4];
        unsigned classes[4] = {0, 1, 2, 3}, built[4] = {0}, round = 0, done = 0;
        for (unsigned seat = 0; seat < 4; seat++) {
            unsigned index = below(&streams[0], 4 - seat);
            next_cost[seat] = costs + 3 * classes[index];
            classes[index] = classes[3 - seat];
        }
        for (; !done; round++) {
            u64 yield[8] = {2, 1};
            for (unsigned site = 1; site < 4; site++) {
                yield[2 * site + 1] = (u64)(below(&streams[site], 6) >= site) << 16 * site;
                yield[2 * site] = 2 * yield[2 * site + 1];
            }
            for (unsigned placed = 0, free = 255; placed < 8; placed++) {
                unsigned seat = (round + snake[placed]) & 3;
                unsigned box = nth_free[free][placed == 7 ? 0 : below(&streams[4 + seat], 8 - placed)];
                free ^= 1u << box;
                hand[seat] += yield[box];
            }
            for (unsigned seat = 0; seat < 4; seat++) {
                u64 cost = next_cost[seat][built[seat]];
                u64 can = (((hand[seat] | guards) - cost) & guards) == guards;
                hand[seat] -= cost & -can;
                built[seat] += can;
                done |= built[seat] == 3;
            }
        }
        unsigned rank[4], best = 0, sharers = 0;
        for (unsigned seat = 0; seat < 4; seat++) {
            rank[seat] = built[seat] << 16 | hand[seat] * 0x0001000100010001u >> 48;
            best = rank[seat] > best ? rank[seat] : best;
        }
        for (unsigned seat = 0; seat < 4; seat++) sharers += rank[seat] == best;
        for (unsigned seat = 0; seat < 4; seat++) totals[1 + seat] += rank[seat] == best ? 12 / sharers : 0;
        totals[0] += round;
    }
}
