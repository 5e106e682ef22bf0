package playground

// Server is what the page needs to know of the server that it came from. Anyone may read it.
type Server struct {
	// ReturnsCodes is true if sendLoginCode answers with the code, and TextsCodes if it sends an SMS.
	ReturnsCodes bool `json:"returnsCodes"`
	TextsCodes   bool `json:"textsCodes"`
	// Phone is the number that the tour signs in with. It is empty if a code would be texted to it.
	Phone string `json:"phone"`
	// People are the sample town's, if the page may sign in as them.
	People []Person `json:"people,omitempty"`
	// Gaps are what this server lacks.
	Gaps []Gap `json:"gaps,omitempty"`
}

// Person is an account that the page offers to sign in as.
type Person struct {
	Phone    string `json:"phone"`
	Nickname string `json:"nickname"`
	Role     string `json:"role"`
}

// Gap is something that a server lacks. Text leads up to the Command that provides it.
type Gap struct {
	Text    string `json:"text"`
	Command string `json:"command"`
}
