package sms

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

type aliyun struct {
	account
	// Aliyun has approved both. The template has one variable, ${code}.
	signName, template string
}

func newAliyun(at account, options url.Values) (Sender, error) {
	if options.Get("sign") == "" || options.Get("template") == "" {
		return nil, errors.New("needs ?sign=NAME&template=CODE, which Aliyun has approved")
	}
	return aliyun{at, options.Get("sign"), options.Get("template")}, nil
}

var aliyunVerdicts = map[string]verdict{
	"isv.MOBILE_NUMBER_ILLEGAL": badPhone, "isv.BLACK_KEY_CONTROL_LIMIT": badPhone, "isv.BUSINESS_LIMIT_CONTROL": tooMany,
}

func (a aliyun) Send(ctx context.Context, text Text) error {
	query := url.Values{
		// A mainland number has no country code, and any other has no plus.
		"PhoneNumbers": {strings.TrimPrefix(strings.TrimPrefix(text.Phone, "+86"), "+")},
		"SignName":     {a.signName}, "TemplateCode": {a.template}, "TemplateParam": {`{"code":"` + text.Code + `"}`},
	}
	address := a.origin("dysmsapi.aliyuncs.com") + "/?" + strings.ReplaceAll(query.Encode(), "+", "%20")
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, nil)
	if err != nil {
		return err
	}
	a.authorize(request)

	status, body, err := call(request, "Aliyun")
	if err != nil {
		return err
	}
	var answer struct{ Code, Message string }
	_ = json.Unmarshal(body, &answer) // A proxy's error is no JSON, and leaves only its status.
	if status == http.StatusOK && answer.Code == "OK" {
		return nil
	}
	// An error about the signature goes on to quote the whole request.
	message, _, _ := strings.Cut(answer.Message, "server ")
	return a.refused(aliyunVerdicts[answer.Code], fmt.Sprintf("Aliyun answered %d, %s: %s", status, answer.Code, message))
}

// authorize adds version 3 of Aliyun's signature to a request that has no body.
func (a aliyun) authorize(request *http.Request) {
	const algorithm = "ACS3-HMAC-SHA256"
	hash := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	headers := map[string]string{
		"host": request.Host, "x-acs-action": "SendSms", "x-acs-version": "2017-05-25", "x-acs-content-sha256": hash(""),
		"x-acs-date": time.Now().UTC().Format(time.RFC3339), "x-acs-signature-nonce": rand.Text(),
	}
	names := slices.Sorted(maps.Keys(headers))
	lines := []string{request.Method, "/", request.URL.RawQuery}
	for _, name := range names {
		request.Header.Set(name, headers[name])
		lines = append(lines, name+":"+headers[name])
	}
	signed := strings.Join(names, ";")
	canonical := strings.Join(append(lines, "", signed, hash("")), "\n")
	signature := sign(a.secret, algorithm+"\n"+hash(canonical))
	request.Header.Set("Authorization", fmt.Sprintf("%s Credential=%s,SignedHeaders=%s,Signature=%s", algorithm, a.id, signed, signature))
}
