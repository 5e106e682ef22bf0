// Package system tests the whole program: on the data of release 1 and, with
// TANDIAN_TEST_HEAVY=1, as real processes through crashes, outages and large data.
package system
