package upgrade

import "sync"

// memo asks each question once in a review, however many callers have it. A
// monorepo may move one package in a hundred projects. The zero value is ready to use.
type memo[Key comparable, Answer any] struct {
	mutex   sync.Mutex
	answers map[Key]func() (Answer, error)
}

func (m *memo[Key, Answer]) get(key Key, ask func() (Answer, error)) (Answer, error) {
	m.mutex.Lock()
	answer, wasAsked := m.answers[key]
	if !wasAsked {
		if m.answers == nil {
			m.answers = map[Key]func() (Answer, error){}
		}
		answer = sync.OnceValues(ask)
		m.answers[key] = answer
	}
	m.mutex.Unlock()
	return answer()
}
