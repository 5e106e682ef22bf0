// Package system tests the real binary, and the stores under it, through
// crashes, outages and large data. Its tests need TANDIAN_TEST_HEAVY=1.
package system
